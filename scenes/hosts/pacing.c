#include "hosts/pacing.h"

#include <epoxy/egl.h>
#include <errno.h>
#include <string.h>
#include <time.h>

#include "gl.h"

#define SECOND_NS INT64_C(1000000000)

int64_t pacing_now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SECOND_NS + now.tv_nsec;
}

static EGLSyncKHR create_fence(EGLDisplay display)
{
    static int has_fences = -1;
    if (has_fences < 0)
        has_fences = display != EGL_NO_DISPLAY &&
                     epoxy_has_egl_extension(display, "EGL_KHR_fence_sync") &&
                     epoxy_has_gl_extension("GL_OES_EGL_sync");
    return has_fences ? eglCreateSyncKHR(display, EGL_SYNC_FENCE_KHR, NULL) : EGL_NO_SYNC_KHR;
}

void pacing_limit_in_flight(struct pacing *pacing, uint32_t in_flight)
{
    EGLDisplay display = eglGetCurrentDisplay();
    EGLSyncKHR fence = create_fence(display);
    if (fence == EGL_NO_SYNC_KHR) {
        glFinish();
        return;
    }
    glFlush(); /* SDL's offscreen swap does not */
    pacing->fences[pacing->fence_count++] = fence;
    while (pacing->fence_count >= in_flight) {
        eglClientWaitSyncKHR(display, pacing->fences[0], 0, EGL_FOREVER_KHR);
        eglDestroySyncKHR(display, pacing->fences[0]);
        pacing->fence_count--;
        memmove(pacing->fences, pacing->fences + 1, pacing->fence_count * sizeof(void *));
    }
}

void pacing_wait_for_tick(struct pacing *pacing)
{
    int64_t now_ns = pacing_now_ns();
    pacing->next_tick_ns += (SECOND_NS + 30) / 60;
    if (pacing->next_tick_ns <= now_ns) {
        pacing->next_tick_ns = now_ns;
        return;
    }
    struct timespec tick = {(time_t)(pacing->next_tick_ns / SECOND_NS),
                            (long)(pacing->next_tick_ns % SECOND_NS)};
    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &tick, NULL) == EINTR) {
    }
}
