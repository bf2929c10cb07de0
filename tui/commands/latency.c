#include "commands/commands.h"

static enum exit_status run(const struct options *options)
{
    (void)options;
    return command_misused(&latency_command, "this command is not built yet");
}

const struct command latency_command = {
    .name = "latency",
    .help = "Usage: framemon latency [-o FILE] TARGET\n",
    .option_groups = OPTIONS_TARGET | OPTIONS_OUTPUT | OPTIONS_LATENCY,
    .run = run,
};
