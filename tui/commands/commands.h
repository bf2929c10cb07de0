/* The commands of the viewer, one file each. */
#pragma once

#include "options.h"

struct command {
    const char *name;
    const char *help;
    uint32_t option_groups;
    enum exit_status (*run)(const struct options *options);
};

extern const struct command watch_command; /* what runs when no command is named */
extern const struct command snapshot_command;

/* What `watch` becomes without a screen. */
enum exit_status lines_run(const struct options *options);
enum exit_status tour_run(const struct options *options);
