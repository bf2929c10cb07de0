/* Measurements as JSON files, and back. docs/artifacts.md describes the format. */
#pragma once

#include "analysis/measurement.h"
#include "artifacts/file.h"

#define ARTIFACT_SCHEMA "framemon/1"

/* Marks a measurement as made now, by this build of framemon. */
void artifact_stamp(struct measurement *measurement);

/* Saves to `output`, or under a new name in artifacts/ when that is NULL. `path` says where. */
bool artifact_save(const struct measurement *measurement, const char *output, char path[PATH_SIZE],
                   char problem[PROBLEM_SIZE]);

/* Every file that is shown, judged or compared with comes in through here. For the caller to
 * destroy; on NULL, `problem` names the file and the cause. */
struct measurement *artifact_load(const char *path, char problem[PROBLEM_SIZE]);

/* Adds a saved artifact's results to the baseline. */
bool artifact_load_baseline(const char *path, struct baseline *baseline,
                            char problem[PROBLEM_SIZE]);
