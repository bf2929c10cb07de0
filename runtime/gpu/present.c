#include "gpu/present.h"

enum { TIME_PENDING = -2 };

static bool follow_surface(struct fm_present *present, const struct fm_gl *gl)
{
    if (!gl->has_frame_timestamps)
        return false;
    void *surface = gl->GetCurrentSurface(FM_EGL_DRAW);
    if (surface != present->surface) {
        *present = (struct fm_present){.surface = surface};
        present->supported =
            surface &&
            gl->GetFrameTimestampSupported(gl->egl_display, surface, FM_EGL_DISPLAY_PRESENT_TIME) &&
            gl->SurfaceAttrib(gl->egl_display, surface, FM_EGL_TIMESTAMPS, 1);
    }
    return present->supported;
}

void fm_present_before_swap(struct fm_present *present, const struct fm_gl *gl, uint64_t frame)
{
    uint64_t egl_id = 0;
    if (!follow_surface(present, gl) ||
        !gl->GetNextFrameId(gl->egl_display, present->surface, &egl_id))
        return;
    if (present->next - present->oldest == FM_PRESENT_HISTORY)
        present->oldest++;
    uint32_t index = present->next++ % FM_PRESENT_HISTORY;
    present->awaited[index].frame = frame;
    present->awaited[index].egl_id = egl_id;
}

bool fm_present_collect(struct fm_present *present, const struct fm_gl *gl,
                        struct fm_fact_record *shown)
{
    const int32_t name = FM_EGL_DISPLAY_PRESENT_TIME;
    while (follow_surface(present, gl) && present->oldest != present->next) {
        uint32_t index = present->oldest % FM_PRESENT_HISTORY;
        int64_t time_ns = 0;
        bool known = gl->GetFrameTimestamps(gl->egl_display, present->surface,
                                            present->awaited[index].egl_id, 1, &name, &time_ns);
        if (known && time_ns == TIME_PENDING)
            return false;
        present->oldest++;
        if (known && time_ns > 0) {
            *shown = (struct fm_fact_record){present->awaited[index].frame, time_ns};
            return true;
        }
    }
    return false;
}
