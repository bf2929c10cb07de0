#include "analysis/result.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/describe.h"
#include "text.h"

void result_of(const struct timeline *timeline, struct span span, int64_t override_ns,
               enum summary_depth depth, struct result *result)
{
    const struct stretch *stretch = timeline_stretch_of(timeline, span.first);
    bool is_current = span.first >= timeline->window_first;
    TEXT_SET(result->run_id, "%s", timeline->app.run_id);
    result->state = stretch ? stretch->state : timeline->state;
    result->names = timeline->names;
    result->before = is_current || !stretch ? timeline->device_at_window_start : stretch->before;
    result->after = is_current || !stretch ? timeline->device : stretch->after;
    result->resolution_ns[METRIC_INTERVAL] = timeline->app.cpu_resolution_ns;
    result->resolution_ns[METRIC_CPU] = timeline->app.cpu_resolution_ns;
    result->resolution_ns[METRIC_GPU] = timeline->gpu.resolution_ns;
    summarize(timeline, span, override_ns, depth, &result->summary);
}

struct problem *problem_add(struct problem_list *problems, const char *kind, const char *scene)
{
    if (problems->count < MAX_PROBLEMS)
        problems->count++;
    struct problem *problem = &problems->items[problems->count - 1];
    *problem = (struct problem){0};
    TEXT_SET(problem->kind, "%s", kind);
    TEXT_SET(problem->scene, "%s", scene);
    return problem;
}

bool result_was_throttled(const struct result *result)
{
    return result->before.figures[DEVICE_THROTTLED] > 0 ||
           result->after.figures[DEVICE_THROTTLED] > 0;
}

void result_find_problems(const struct result *result, struct problem_list *problems)
{
    const struct summary *summary = &result->summary;
    const char *scene = result->state.scene;
    struct problem *problem = NULL;
    if (strcmp(result->state.pacing, "none") != 0 && summary_stutters(summary)) {
        problem = problem_add(problems, "stutter", scene);
        TEXT_SET(problem->detail, "%" PRId64 " of %" PRId64 " frames missed (", summary->missed,
                 summary->frames);
        describe_causes(summary, problem->detail, sizeof problem->detail);
        TEXT_APPEND(problem->detail, ")");
    }
    if (summary->dropped > 0) {
        problem = problem_add(problems, "frames_missing", scene);
        TEXT_SET(problem->detail, "%" PRId64 " frames did not reach the viewer", summary->dropped);
    }
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        if (!is_quantized(&summary->metrics[metric], result->resolution_ns[metric]))
            continue;
        problem = problem_add(problems, "quantized", scene);
        TEXT_SET(problem->detail, "the %s median is under 20 ticks of its %" PRId64 " ns clock",
                 metric_name(metric), result->resolution_ns[metric]);
    }
    if (result_was_throttled(result)) {
        problem = problem_add(problems, "throttled", scene);
        TEXT_SET(problem->detail, "the device was slowing itself down");
    }
}

void result_check_size(const struct result *result, int64_t width, int64_t height,
                       struct problem_list *problems)
{
    const struct frame_state *state = &result->state;
    if (state->width == UNKNOWN || (state->width == width && state->height == height))
        return;
    struct problem *problem = problem_add(problems, "surface_mismatch", state->scene);
    TEXT_SET(problem->detail, "asked for %" PRId64 "x%" PRId64 ", drew %" PRId64 "x%" PRId64, width,
             height, state->width, state->height);
}

void gpu_find_problems(const struct gpu_facts *gpu, struct problem_list *problems)
{
    if (!gpu->check[0] || strcmp(gpu->check, "agrees") == 0)
        return;
    struct problem *problem = problem_add(problems, "gpu_timer", "");
    describe_timer_check(gpu, problem->detail, sizeof problem->detail);
}

bool results_share_source(const struct result *a, const struct result *b, enum metric metric)
{
    if (metric == METRIC_GPU)
        return strcmp(a->state.gpu_source, b->state.gpu_source) == 0;
    if (metric == METRIC_CPU)
        return strcmp(a->state.cpu_source, b->state.cpu_source) == 0;
    return strcmp(a->state.interval_source, b->state.interval_source) == 0;
}

struct change result_change(const struct result *baseline, const struct result *now,
                            enum metric metric)
{
    const struct distribution *before = &baseline->summary.metrics[metric];
    const struct distribution *after = &now->summary.metrics[metric];
    if (!(before->p50 > 0) || after->count < FEWEST_FRAMES ||
        !results_share_source(baseline, now, metric))
        return (struct change){CHANGE_UNKNOWN, .percent = (double)NAN};

    /* The same work differs more between two launches than within one. */
    bool same_launch = baseline->run_id[0] && strcmp(baseline->run_id, now->run_id) == 0;
    double least_share = same_launch ? 0.05 : 0.15;
    double tick_ms = (double)larger(now->resolution_ns[metric], 1000) / 1e6;
    double wander_ms = hypot(fmax(before->noise, 0), fmax(after->noise, 0));
    double least_ms = fmax(least_share * before->p50, tick_ms);
    double difference_ms = after->p50 - before->p50;
    struct change change = {CHANGE_NOISE, .percent = 100 * difference_ms / before->p50};
    change.is_too_noisy = fabs(change.percent) > 25 && fabs(difference_ms) > least_ms;
    if (fabs(difference_ms) > fmax(least_ms, 2 * wander_ms))
        change.kind = difference_ms > 0 ? CHANGE_SLOWER : CHANGE_FASTER;
    return change;
}

static const char *separator(const char *text)
{
    return text[0] ? ", " : "";
}

static void device_caveats(const struct result *baseline, const struct result *now, char *text,
                           size_t size)
{
    const double celsius_that_matter = 5;
    const double clock_share_that_matters = 0.1;
    double then_celsius = device_state_celsius(&baseline->after);
    double now_celsius = device_state_celsius(&now->after);
    if (fabs(now_celsius - then_celsius) >= celsius_that_matter)
        text_append(text, size, "%stemperature %.0f°C, was %.0f°C", separator(text), now_celsius,
                    then_celsius);
    for (enum device_figure clock = DEVICE_CPU_MHZ; clock <= DEVICE_GPU_MHZ; clock++) {
        double then_mhz = baseline->after.figures[clock];
        double now_mhz = now->after.figures[clock];
        if (fabs(now_mhz - then_mhz) > clock_share_that_matters * then_mhz)
            text_append(text, size, "%s%s %.0f MHz, was %.0f", separator(text),
                        device_figures[clock].label, now_mhz, then_mhz);
    }
    if (result_was_throttled(baseline) != result_was_throttled(now))
        text_append(text, size, "%s%s", separator(text),
                    result_was_throttled(now) ? "throttled now" : "throttled then");
}

void result_caveats(const struct result *baseline, const struct result *now, char *text,
                    size_t size)
{
    const struct frame_state *then = &baseline->state;
    text[0] = '\0';
    device_caveats(baseline, now, text, size);
    if (then->width != UNKNOWN && !frame_state_same_size(then, &now->state))
        text_append(text, size, "%ssize was %" PRId64 "x%" PRId64, separator(text), then->width,
                    then->height);
    if (!results_share_source(baseline, now, METRIC_INTERVAL))
        text_append(text, size, "%sinterval source was %s", separator(text), then->interval_source);
    if (!results_share_source(baseline, now, METRIC_GPU))
        text_append(text, size, "%sGPU source was %s", separator(text), then->gpu_source);
    if (frame_state_mode(then) && frame_state_mode(then) != frame_state_mode(&now->state))
        text_append(text, size, "%swas %s", separator(text), frame_state_mode(then));
}

const struct baseline_entry *baseline_find(const struct baseline *baseline,
                                           const struct frame_state *state)
{
    const struct baseline_entry *found = NULL;
    for (size_t i = 0; i < baseline->count; i++) {
        const struct frame_state *candidate = &baseline->entries[i].result.state;
        if (strcmp(candidate->scene, state->scene) == 0 &&
            (!found || frame_state_mode(candidate) == frame_state_mode(state)))
            found = &baseline->entries[i];
    }
    return found;
}

bool baseline_set(struct baseline *baseline, const char *label, const struct result *result)
{
    const struct baseline_entry *found = baseline_find(baseline, &result->state);
    size_t place = baseline->count;
    if (found && frame_state_mode(&found->result.state) == frame_state_mode(&result->state)) {
        place = (size_t)(found - baseline->entries);
    } else {
        struct baseline_entry *grown = realloc(baseline->entries, (place + 1) * sizeof *grown);
        if (!grown)
            return false;
        baseline->entries = grown;
        baseline->count++;
    }
    TEXT_CLEAN(baseline->entries[place].label, label);
    baseline->entries[place].result = *result;
    return true;
}

void baseline_clear(struct baseline *baseline)
{
    free(baseline->entries);
    *baseline = (struct baseline){0};
}
