/* The life of the host process: fork, exit, and a runtime of its own. */
#pragma once

/* Call it at a first swap, when the driver has registered its own exit handlers. Any thread. */
void fm_process_follow(void);
