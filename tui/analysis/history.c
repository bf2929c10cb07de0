#include "analysis/history.h"

struct worst worst_of_nothing(void)
{
    return (struct worst){.begin_us = UNKNOWN, .ns = {UNKNOWN, UNKNOWN, UNKNOWN}};
}

void worst_merge(struct worst *worst, const struct worst *later)
{
    if (worst->begin_us == UNKNOWN)
        worst->begin_us = later->begin_us;
    for (size_t i = 0; i < METRIC_COUNT; i++)
        worst->ns[i] = larger(worst->ns[i], later->ns[i]);
    worst->misses_refresh |= later->misses_refresh;
    worst->has_gap |= later->has_gap;
    worst->lacks_gpu |= later->lacks_gpu;
}

void worst_add_frame(struct worst *worst, const struct frame *frame)
{
    const struct worst alone = {
        .begin_us = frame->begin_us,
        .ns = {frame->ns[METRIC_INTERVAL], frame->ns[METRIC_CPU], frame->ns[METRIC_GPU]},
        .misses_refresh = frame_is_missed(frame, 0),
        .has_gap = frame->kind != FRAME_DRAWN,
        .lacks_gpu = frame->expects_gpu && frame->ns[METRIC_GPU] == UNKNOWN,
    };
    worst_merge(worst, &alone);
}

bool worst_is_missed(const struct worst *worst, int64_t override_ns)
{
    return override_ns ? interval_misses(worst->ns[METRIC_INTERVAL], override_ns)
                       : worst->misses_refresh;
}

void history_add(struct history *history, const struct frame *frame)
{
    if (history->frame_count >> history->shift == HISTORY_BUCKETS) {
        for (size_t i = 0; i < HISTORY_BUCKETS / 2; i++) {
            history->buckets[i] = history->buckets[2 * i];
            worst_merge(&history->buckets[i], &history->buckets[2 * i + 1]);
        }
        history->shift++;
    }
    struct worst *bucket = &history->buckets[history->frame_count >> history->shift];
    if (history->frame_count % (INT64_C(1) << history->shift) == 0)
        *bucket = worst_of_nothing();
    worst_add_frame(bucket, frame);
    history->frame_count++;
}
