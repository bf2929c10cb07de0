/* Timelines made by hand, through the same messages as a real run. */
#pragma once

#include "analysis/result.h"

/* Times are milliseconds. 0 leaves a part unknown. */
struct made_frame {
    double interval;
    double cpu;
    double gpu;
    double swap;
    double gpu_done; /* after begin */
    double shown;
};

struct made_run {
    struct timeline *timeline; /* owned */
    struct frame_state state;
    int64_t number; /* of the last frame */
    int64_t next_begin_us;
};

/* Scene "covers" at 60 Hz with a GPU timer, and `skip` frames of warm-up. */
struct made_run made_run_start(int64_t capacity, int64_t skip);

void made_run_feed(struct made_run *run, struct wire_message message);

/* Sends `state` as a new one. */
void made_run_change(struct made_run *run);

void made_run_add(struct made_run *run, int count, struct made_frame frame);

/* Gives the last frame its interval, and summarizes the window. */
struct result made_run_finish(struct made_run *run);
