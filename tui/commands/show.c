#include "show/show.h"
#include "artifacts/artifact.h"
#include "commands/commands.h"
#include "recording/recording.h"

_Static_assert((int)MOST_FILES <= (int)MOST_COMPARED, "every file needs a column");

static enum exit_status print(const struct options *options, struct measurement *const *loaded)
{
    char path[PATH_SIZE];
    char problem[PROBLEM_SIZE] = "cannot write to standard output";
    struct page page = page_on(stdout, options->as_markdown);
    if (!options->as_json)
        show_comparison(&page, loaded, options->file_count);
    if (options->as_json ? artifact_save(loaded[0], "-", path, problem) : fflush(stdout) == 0)
        return EXIT_FINE;
    fprintf(stderr, "framemon: %s\n", problem);
    return EXIT_FAILED;
}

static enum exit_status print_drift(const struct options *options)
{
    char problem[PROBLEM_SIZE];
    struct recording recording;
    struct page page = page_on(stdout, options->as_markdown);
    if (options->file_count > 1 || options->as_json)
        return command_misused(&show_command, "--every takes one recording, and no --json");
    bool loaded = recording_load(options->files[0], LIVE_WARM_UP, &recording, NULL, problem);
    if (!loaded || recording.flaw[0])
        fprintf(stderr, "framemon: %s\n", loaded ? recording.flaw : problem);
    if (loaded)
        show_drift(&page, recording.timeline,
                   options->budget_ns ? options->budget_ns : recording.label.budget_ns,
                   (int64_t)(options->every_seconds * 1e6));
    timeline_destroy(recording.timeline);
    return loaded && fflush(stdout) == 0 ? EXIT_FINE : EXIT_FAILED;
}

static enum exit_status run(const struct options *options)
{
    struct measurement *loaded[MOST_FILES] = {NULL};
    bool all_loaded = true;
    if (options->file_count == 0)
        return command_misused(&show_command, "name the files to show, such as artifacts/*.json");
    if (options->every_seconds > 0)
        return print_drift(options);
    if (options->as_json && (options->file_count > 1 || options->as_markdown))
        return command_misused(&show_command, "--json takes one file, and no --markdown");
    for (size_t i = 0; i < options->file_count; i++) {
        char problem[PROBLEM_SIZE];
        loaded[i] = artifact_load(options->files[i], options->budget_ns, problem);
        all_loaded &= loaded[i] != NULL;
        if (!loaded[i])
            fprintf(stderr, "framemon: %s\n", problem);
    }
    enum exit_status status = all_loaded ? print(options, loaded) : EXIT_FAILED;
    for (size_t i = 0; i < options->file_count; i++)
        measurement_destroy(loaded[i]);
    return status;
}

const struct command show_command = {
    .name = "show",
    .help =
        "Usage: framemon show [--markdown | --json] [--every TIME] FILE...\n"
        "Prints one file's summary, or several side by side with ratios to the first.\n"
        "A file is an artifact, a recording, or another tool's capture.\n"
        "\n"
        "  --markdown   as Markdown\n"
        "  --json       one file, as an artifact\n"
        "  --every 60s  a recording's drift, a row for each period\n"
        "  --budget MS  judge the frames of a recording or a capture by this\n"
        "\n"
        "Examples:\n"
        "  framemon show artifacts/*-bench-*.json\n"
        "  framemon show --markdown before.json after.json\n",
    .option_groups = OPTIONS_FILES | OPTIONS_SHOW | OPTIONS_BUDGET,
    .run = run,
};
