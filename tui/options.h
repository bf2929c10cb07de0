/* The command line, parsed. */
#pragma once

#include "facts.h"
#include "target.h"

enum exit_status { EXIT_FINE = 0, EXIT_FAILED = 1, EXIT_USAGE = 2 };

/* Groups of options; each command says which it takes. */
enum option_group {
    OPTIONS_TARGET = 1 << 0,
    OPTIONS_MEASURE = 1 << 1,         /* --frames, --skip, --output */
    OPTIONS_TARGET_MAY_LACK = 1 << 2, /* the command also runs without one */
};

/* Strings point into argv, and are NULL when not given. */
struct options {
    struct target target;
    bool has_target;
    const char *package;
    bool may_install;
    bool uses_layer;
    int64_t pid; /* 0 when not given */
    const char *scene;
    const char *mode;
    uint32_t width; /* 0 when not given */
    uint32_t height;
    size_t setting_count;
    struct setting_value settings[MAX_SETTINGS];
    char tag[NAME_SIZE];
    int64_t budget_ns; /* 0 to follow the device */
    double timeout_seconds;
    const char *baseline;

    int64_t frames;
    int64_t skip;
    const char *output;

    bool wants_help;
    bool wants_version;
};

/* The first argument that is neither an option nor an option's value; its index, or 0. */
int options_find_word(int argc, char **argv);

/* Parses all but argv[command_index] (0 for none). On failure `problem` says what is wrong. */
bool options_parse(struct options *options, uint32_t groups, int argc, char **argv,
                   int command_index, char *problem, size_t problem_size);
