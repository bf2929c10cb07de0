/* The scenes that `framemon probe` times, and the one that it waits in, for the table of scenes. */
#pragma once

#define EACH_PROBE_SCENE(ROW)                                                                      \
    ROW(probe_triangles)                                                                           \
    ROW(probe_sampling)                                                                            \
    ROW(probe_fill)                                                                                \
    ROW(probe_alu)                                                                                 \
    ROW(probe_bindings)                                                                            \
    ROW(probe_programs)                                                                            \
    ROW(probe_draws)                                                                               \
    ROW(probe_idle)
