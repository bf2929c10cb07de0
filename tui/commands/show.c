#include "show/show.h"
#include "artifacts/artifact.h"
#include "commands/commands.h"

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

static enum exit_status run(const struct options *options)
{
    struct measurement *loaded[MOST_FILES] = {NULL};
    bool all_loaded = true;
    if (options->file_count == 0)
        return command_misused(&show_command, "name the files to show, such as artifacts/*.json");
    if (options->as_json && (options->file_count > 1 || options->as_markdown))
        return command_misused(&show_command, "--json takes one file, and no --markdown");
    for (size_t i = 0; i < options->file_count; i++) {
        char problem[PROBLEM_SIZE];
        loaded[i] = artifact_load(options->files[i], problem);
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
        "Usage: framemon show [--markdown | --json] FILE...\n"
        "Prints one artifact's summary, or several side by side with ratios to the first.\n"
        "\n"
        "  --markdown  as Markdown\n"
        "  --json      one file, as an artifact\n"
        "\n"
        "Examples:\n"
        "  framemon show artifacts/*-bench-*.json\n"
        "  framemon show --markdown before.json after.json\n",
    .option_groups = OPTIONS_FILES | OPTIONS_SHOW,
    .run = run,
};
