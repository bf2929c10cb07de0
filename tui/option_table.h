/* Every option: its name, its group, and how its value is read. For options.c. */
#pragma once

#include "options.h"

struct option {
    const char *name;
    uint32_t group; /* of enum option_group, one or more */
    /* Returns NULL, or what the option takes. NULL itself for a switch. */
    const char *(*read)(struct options *options, const char *value);
    size_t switch_offset; /* of the bool in struct options that a switch sets */
};

/* *value is what follows '=', or NULL when there is none. NULL when there is no such option. */
const struct option *option_find(const char *argument, const char **value);
