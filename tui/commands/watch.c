#include "commands/commands.h"
#include "monitor/monitor.h"
#include "screen/terminal.h"

static enum exit_status run(const struct options *options)
{
    if (terminal_is_usable())
        return monitor_run(options);
    return options->target.kind == TARGET_LOCAL ? tour_run(options) : lines_run(options);
}

const struct command watch_command = {
    .name = "",
    .help =
        "Usage: framemon [OPTIONS] TARGET           watch frames live; ? shows the keys\n"
        "       framemon snapshot [OPTIONS] TARGET  save their figures, without a screen\n"
        "\n"
        "When its output is not a terminal, framemon prints a line of figures a second.\n"
        "With local it then goes through the scenes, saves a snapshot and exits.\n"
        "\n"
        "Examples:\n"
        "  framemon local\n"
        "  framemon local --scene hitch --set load=2\n"
        "  framemon tcp:127.0.0.1:7878 --baseline before.json\n",
    .option_groups = OPTIONS_TARGET,
    .run = run,
};
