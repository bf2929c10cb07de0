/* Empty frames at a steady rate, in two scenes. For each byte on stdin, the next frame has the
 * other of two sizes, and its width and the time of its end are printed. When stdin ends, it prints
 * the number of its frames and the seconds that they took.
 *
 * Usage: steady_app FRAMES_A_SECOND */
#include <framemon.h>
#include <inttypes.h>
#include <poll.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "clock.h"

enum { SHORTEST_SLEEP_NS = 1000000 };

/* A terminal is sent only the cells that change, so these differ in every place. */
static const uint32_t widths[] = {1357, 2468};
static const framemon_scene scenes[] = {{"ABCDEF", NULL, NULL}, {"uvwxyz", NULL, NULL}};

static int64_t draw_frame(framemon *fm, uint32_t width)
{
    framemon_set_surface(fm, width, width, 60);
    framemon_begin(fm);
    framemon_end(fm);
    int64_t end_ns = now_ns();
    framemon_swapped(fm);
    return end_ns;
}

int main(int argc, char **argv)
{
    int64_t period_ns = (int64_t)(1e9 / (argc > 1 ? strtod(argv[1], NULL) : 60));
    framemon *fm = framemon_open(&(framemon_options){
        .size = sizeof(framemon_options), .name = "steady", .scenes = scenes, .scene_count = 2});
    if (!fm)
        return 1;
    int64_t frames_a_wake = period_ns < SHORTEST_SLEEP_NS ? SHORTEST_SLEEP_NS / period_ns : 1;
    int64_t start_ns = now_ns();
    int64_t frames = 0;
    for (size_t size = 0;;) {
        char byte = 0;
        bool resizes = poll(&(struct pollfd){STDIN_FILENO, POLLIN, 0}, 1, 0) > 0;
        if (resizes && read(STDIN_FILENO, &byte, 1) != 1)
            break;
        size ^= resizes;
        int64_t end_ns = draw_frame(fm, widths[size]);
        for (int64_t i = 1; i < frames_a_wake; i++)
            draw_frame(fm, widths[size]);
        frames += frames_a_wake;
        if (resizes) {
            printf("%" PRIu32 " %" PRId64 "\n", widths[size], end_ns);
            fflush(stdout);
        }
        sleep_until_ns(start_ns + frames * period_ns);
    }
    printf("%" PRId64 " %f\n", frames, (double)(now_ns() - start_ns) / 1e9);
    framemon_close(fm);
    return 0;
}
