/* The worst of many frames, for a column of the graph and for frames too old to keep. Pure. */
#pragma once

#include "analysis/frame.h"

struct worst {
    int64_t begin_us; /* of its first frame; UNKNOWN when it holds none */
    int64_t ns[METRIC_COUNT];
    bool misses_refresh;
    bool has_gap;
    bool lacks_gpu; /* a frame should have had a GPU time, and has none */
};

struct worst worst_of_nothing(void);
void worst_add_frame(struct worst *worst, const struct frame *frame);
void worst_merge(struct worst *worst, const struct worst *later);
bool worst_is_missed(const struct worst *worst, int64_t override_ns);

enum { HISTORY_BUCKETS = 4096 };

/* Every frame that has left the timeline, in buckets that double in size when they run out. Frame
 * `index` is in bucket `index >> shift`. Zeroed, it is empty. */
struct history {
    uint32_t shift;
    int64_t frame_count;
    struct worst buckets[HISTORY_BUCKETS];
};

void history_add(struct history *history, const struct frame *frame);
