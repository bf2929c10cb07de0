/* A program that the viewer started. Its output goes to a tail and never to the terminal, and its
 * stdin is a pipe that closes when the viewer dies, however that happens. */
#pragma once

#include <uv.h>

#include "output_tail.h"

struct process;

struct process_options {
    char **arguments; /* the first is the program, found on PATH; ends with NULL */
    char *variable;   /* "NAME=value", added to the environment; or NULL */
    int channel_fd;   /* becomes its stdin and stdout instead, unless 0; the caller closes it */
    struct output_tail *output; /* must outlive the process, or its release */
    /* After its output has been read. `signal` is 0 when it exited by itself. */
    void (*on_exit)(void *user, int64_t status, int signal);
    void *user;
};

/* Returns 0 or a libuv error. */
int process_start(struct process **started, uv_loop_t *loop, const struct process_options *options);

void process_signal(struct process *process, int number);

/* Ends the program if it still runs, by force after 2 s, and sets *released to NULL. Nothing is
 * called back afterwards, but the loop stays alive until the program is gone. */
void process_release(struct process **released);
