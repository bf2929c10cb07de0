/* The commands of the viewer, one file each. */
#pragma once

#include <stdio.h>

#include "options.h"

struct command {
    const char *name;
    const char *help;
    uint32_t option_groups;
    enum exit_status (*run)(const struct options *options);
};

extern const struct command watch_command; /* what runs when no command is named */
extern const struct command snapshot_command;
extern const struct command bench_command;
extern const struct command probe_command;
extern const struct command latency_command;
extern const struct command show_command;
extern const struct command gate_command;
extern const struct command record_command;
extern const struct command export_command;
extern const struct command devices_command;
extern const struct command doctor_command;

/* Says what is wrong with the command line, and where its help is. */
static inline enum exit_status command_misused(const struct command *command, const char *problem)
{
    fprintf(stderr, "framemon: %s\nSee 'framemon %s%s--help'.\n", problem, command->name,
            command->name[0] ? " " : "");
    return EXIT_USAGE;
}

/* What `watch` becomes without a screen. */
enum exit_status lines_run(const struct options *options);
enum exit_status tour_run(const struct options *options);

/* export.c: reads a recording or a capture, and has `write` make the options' output of it. */
struct recording;
typedef bool recording_writer(FILE *out, const struct recording *recording, int64_t budget_ns);
enum exit_status convert_file(const char *path, const struct options *options,
                              recording_writer *write);
