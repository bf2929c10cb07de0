/* glFinish on both sides of the frame. It includes submission, so it is an upper bound, and it
 * stops CPU and GPU from overlapping, so it changes pacing. It runs only when asked for. */
#include "gpu/gpu.h"

static bool finish_start(struct fm_gpu *gpu)
{
    return gpu->gl.Finish != NULL;
}

static bool finish_begin(struct fm_gpu *gpu, struct fm_gpu_slot *slot)
{
    gpu->gl.Finish();
    slot->begin_ns = fm_now_ns();
    return true;
}

static bool finish_end(struct fm_gpu *gpu, struct fm_gpu_slot *slot)
{
    gpu->gl.Finish();
    slot->done_ns = fm_now_ns();
    return true;
}

static bool finish_ready(struct fm_gpu *gpu, struct fm_gpu_slot *slot)
{
    (void)gpu;
    (void)slot;
    return true;
}

static struct fm_gpu_reading finish_read(struct fm_gpu *gpu, struct fm_gpu_slot *slot)
{
    (void)gpu;
    return (struct fm_gpu_reading){slot->done_ns - slot->begin_ns, slot->done_ns};
}

const struct fm_timer fm_finish_timer = {
    .name = "finish",
    .start = finish_start,
    .begin = finish_begin,
    .end = finish_end,
    .ready = finish_ready,
    .read = finish_read,
};
