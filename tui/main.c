#include <fcntl.h>
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "commands/commands.h"
#include "relay.h"
#include "text.h"

static const struct command *const named_commands[] = {
    &snapshot_command, &bench_command,  &probe_command,  &latency_command, &show_command,
    &gate_command,     &record_command, &export_command, &devices_command, &doctor_command,
};

static const char target_help[] =
    "\n"
    "Targets:\n"
    "  local              start the built-in scenes on this machine\n"
    "  adb, adb:SERIAL    an Android device; --install agrees to install the scenes there\n"
    "  adb --app PACKAGE  any app there; with --layer, all three bars of a debuggable one\n"
    "  ssh:HOST           an app or the scenes on another machine, through ssh\n"
    "  tcp:HOST:PORT      an app that listens there, or a forward to one\n"
    "  unix:PATH          likewise; unix:@NAME for an abstract socket\n"
    "  -- COMMAND ARGS    start an unmodified GL program; after ssh:HOST, there\n"
    "  FILE               a recording, or a capture of MangoHud, PresentMon or SurfaceFlinger\n"
    "  --pid N            the app in process N; alone, on this machine\n"
    "\n"
    "Options, before or after the target:\n"
    "  --scene NAME       switch to this scene\n"
    "  --mode MODE        paced or uncapped\n"
    "  --size WxH         the size to draw\n"
    "  --set K=V,...      change settings, such as load=2\n"
    "  --tag TEXT         name the snapshots\n"
    "  --budget MS        judge frames by this, not by the display's refresh\n"
    "  --baseline FILE    show the change against a saved snapshot\n"
    "  --timeout SECONDS  without a screen, how long to wait for a frame (30)\n"
    "\n"
    "Exit status: 0 fine, 1 failed, 2 wrong usage.\n";

/* Otherwise a socket could become standard output, and be sent our figures. */
static void fill_closed_standard_streams(void)
{
    int fd = 0;
    do {
        fd = open("/dev/null", O_RDWR);
    } while (fd >= 0 && fd <= STDERR_FILENO);
    if (fd >= 0)
        close(fd);
}

static const struct command *find_command(int argc, char **argv, int *index)
{
    *index = options_find_word(argc, argv);
    for (size_t i = 0; *index > 0 && i < COUNT_OF(named_commands); i++) {
        if (strcmp(argv[*index], named_commands[i]->name) == 0)
            return named_commands[i];
    }
    *index = 0;
    return &watch_command;
}

int main(int argc, char **argv)
{
    fill_closed_standard_streams();
    setlocale(LC_CTYPE, ""); /* and no more, so that numbers keep their point */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    if (argc >= 3 && strcmp(argv[1], "relay") == 0)
        return relay_run(argv[2], argv + 3);

    int command_index = 0;
    const struct command *command = find_command(argc, argv, &command_index);
    struct options options;
    char problem[512];
    if (!options_parse(&options, command->option_groups, argc, argv, command_index, problem,
                       sizeof problem))
        return (int)command_misused(command, problem);
    if (options.wants_help)
        printf("%s%s", command->help, command->option_groups & OPTIONS_TARGET ? target_help : "");
    else if (options.wants_version)
        printf("framemon %s\n", FRAMEMON_VERSION);
    else
        return (int)command->run(&options);
    return EXIT_FINE;
}
