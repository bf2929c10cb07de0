/* The scenes that `framemon probe` times, for the table of scenes. */
#pragma once

#define EACH_PROBE_SCENE(ROW)
