#include "commands/commands.h"

static enum exit_status run(const struct options *options)
{
    (void)options;
    return command_misused(&probe_command, "this command is not built yet");
}

const struct command probe_command = {
    .name = "probe",
    .help = "Usage: framemon probe [-o FILE] TARGET\n",
    .option_groups = OPTIONS_TARGET | OPTIONS_OUTPUT,
    .run = run,
};
