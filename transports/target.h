/* What to watch, as the command line names it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum target_kind { TARGET_LOCAL, TARGET_TCP, TARGET_UNIX };

struct target {
    enum target_kind kind;
    char label[300]; /* for messages; cleaned */
    char host[256];
    char port[8];
    char path[104]; /* starts with '@' for an abstract socket */
};

/* On failure, `problem` says why and what to write instead. */
bool target_parse(struct target *target, const char *text, char *problem, size_t problem_size);

/* The runtime in a process of this machine, at its default address. */
void target_of_process(struct target *target, int64_t pid);

/* "local", "tcp" or "unix": all that may be said of a target in a file that is shared. */
const char *target_kind_name(enum target_kind kind);
