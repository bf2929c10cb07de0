/* Profiles, for people. */
#pragma once

#include "artifacts/artifact.h"
#include "show/page.h"

/* One artifact in full, or several side by side. On false, `problem` names the damaged file. */
bool probe_report(const struct page *page, const struct artifact *artifacts, size_t count,
                  char problem[PROBLEM_SIZE]);
