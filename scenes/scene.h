/* A scene draws frames that depend on its arguments alone: it is seeded, and never reads a clock.
 * It may keep caches, but frames come in any order, since a picture is one drawn out of turn.
 * To add one, write its file and give it a row in table.c. Render thread only. */
#pragma once

#include <framemon.h>

struct scene_frame {
    uint64_t number; /* from 0 when the scene starts */
    uint32_t width;
    uint32_t height;
    double load;       /* 2 is about twice the work of 1 */
    double gpu_hitch;  /* scales the hitch scene's GPU work */
    framemon *monitor; /* for zones, counters and marks; NULL for a picture */
};

struct scene {
    const char *name;
    const char *description;
    const char *needs_es3; /* the reason, or NULL when ES 2.0 is enough */
    /* Makes its GL objects through kit.h, which deletes them when the scene ends. */
    void (*start)(void);
    void (*draw)(const struct scene_frame *frame);
};

extern const struct scene *const scene_table[];
extern const size_t scene_count;
extern const size_t toured_scene_count; /* the first so many; the rest are on demand */
