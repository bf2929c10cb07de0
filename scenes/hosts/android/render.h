/* The render thread's whole life: it plays the scenes on each window that the stage gives it, until
 * the stage closes. What goes wrong is written to logcat, under the tag "framemon". */
#pragma once

void *render_run(void *unused);
