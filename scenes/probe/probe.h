/* The device's half of `framemon probe`. It tries things and says what happened; the viewer knows
 * what should have. docs/probe.md lists the requests. Render thread only, between frames. */
#pragma once

#include "scene.h"

/* Cases run while this scene does: it costs next to nothing, and has no GL state to disturb. */
extern const struct scene scene_probe_idle;

/* An empty argument asks for what the driver declares and the list of cases; any other runs one. */
void probe_answer(const char *argument, void *(*gl_loader)(const char *function),
                  framemon_reply *reply);
