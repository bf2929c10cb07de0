/* Where a late frame lost its time. docs/numbers.md gives the rule in words. Pure. */
#pragma once

#include "analysis/timeline.h"

enum cause { CAUSE_CPU, CAUSE_GPU, CAUSE_SWAP, CAUSE_OUTSIDE, CAUSE_COUNT };

/* Each cause's median in a run that is mostly on time. All 0 in one that is not, where the largest
 * part is to blame, whether or not it grew. */
struct usual_times {
    int64_t ns[CAUSE_COUNT];
};

struct blame {
    enum cause cause;
    int64_t duration_ns; /* of the part that is to blame */
};

/* Where nothing inside the frame is measured, no part of it can be blamed. */
static inline bool frame_can_be_blamed(const struct frame *frame)
{
    return frame->ns[METRIC_CPU] != UNKNOWN;
}

/* The frame must be held and have an interval. */
struct blame blame_frame(const struct timeline *timeline, int64_t index, int64_t budget_ns,
                         const struct usual_times *usual);

const char *cause_key(enum cause cause);  /* in artifacts */
const char *cause_name(enum cause cause); /* for people */
