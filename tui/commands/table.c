/* The list of commands: finding one in the command line, and the help that names them all. */
#include <string.h>

#include "commands/commands.h"
#include "suggest.h"
#include "text.h"

const struct listed_command command_table[] = {
    {&snapshot_command, "TARGET", "save the figures of some frames, without a screen"},
    {&bench_command, "TARGET", "measure every scene"},
    {&probe_command, "TARGET", "find out what the GPU really does"},
    {&latency_command, "TARGET", "time a frame from its drawing to the screen"},
    {&record_command, "TARGET", "save every frame, to replay it"},
    {&export_command, "FILE", "write a recording as CSV, a trace or an SVG"},
    {&show_command, "FILE...", "print saved figures, side by side"},
    {&gate_command, "BASE NEW", "fail when NEW is slower than BASE"},
    {&devices_command, "", "list what can be watched"},
    {&doctor_command, "[TARGET]", "find out why something does not work"},
};
const size_t command_count = COUNT_OF(command_table);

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

const struct command *command_find(int argc, char **argv, int *index)
{
    *index = options_find_word(argc, argv);
    for (size_t i = 0; *index > 0 && i < command_count; i++) {
        if (strcmp(argv[*index], command_table[i].command->name) == 0)
            return command_table[i].command;
    }
    *index = 0;
    return &watch_command;
}

bool command_is_mistyped(const char *word, char *problem, size_t problem_size)
{
    struct suggestion suggestion = {.typed = word};
    for (size_t i = 0; i < command_count; i++)
        suggestion_offer(&suggestion, command_table[i].command->name);
    suggestion_offer(&suggestion, "--help");
    suggestion_offer(&suggestion, "--version");
    char shown[TEXT_SIZE];
    TEXT_CLEAN(shown, word);
    snprintf(problem, problem_size, "there is no command or file '%s'", shown);
    return suggestion_append(&suggestion, problem, problem_size);
}

static void print_commands(void)
{
    printf("Usage: framemon %-19s %s\n", "[OPTIONS] [TARGET]",
           "watch frames live; with no target, pick one");
    for (size_t i = 0; i < command_count; i++) {
        const struct listed_command *row = &command_table[i];
        char usage[NAME_SIZE];
        TEXT_SET(usage, "%s %s", row->command->name, row->arguments);
        printf("       framemon %-19s %s\n", usage, row->summary);
    }
    printf("\n");
}

void command_print_help(const struct command *command)
{
    if (command == &watch_command)
        print_commands();
    bool lists_targets = command->option_groups & OPTIONS_TARGET && !command->help_names_targets;
    printf("%s%s", command->help, lists_targets ? target_help : "");
}
