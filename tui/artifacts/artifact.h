/* Results as JSON files, and back. docs/artifacts.md describes the format. */
#pragma once

#include <time.h>

#include "analysis/result.h"
#include "artifacts/file.h"

#define ARTIFACT_SCHEMA "framemon/1"

/* Borrows all that it points to. */
struct artifact {
    time_t created;
    const char *target_kind;
    const char *tag;
    int64_t budget_override_ns;
    const struct timeline *timeline; /* for the facts of app and device */
    const struct result *results;
    size_t result_count; /* at least 1 */
    const struct problem_list *problems;
};

/* For the caller to free; NULL when memory is short. */
char *artifact_to_json(const struct artifact *artifact);

/* Saves to `output`, or under a new name in artifacts/ when that is NULL. `path` says where. */
bool artifact_save(const struct artifact *artifact, const char *output, char path[PATH_SIZE],
                   char problem[PROBLEM_SIZE]);

/* Adds a saved artifact's results to the baseline: the figures that a comparison uses. */
bool artifact_load_baseline(const char *path, struct baseline *baseline,
                            char problem[PROBLEM_SIZE]);
