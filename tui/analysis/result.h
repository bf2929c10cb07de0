/* One measurement with all that it depends on, as artifacts hold it; what is doubtful about it;
 * and how it compares with another. Plain values. Pure. */
#pragma once

#include "analysis/summary.h"

struct result {
    char run_id[NAME_SIZE];
    struct frame_state state;
    struct detail_names names;
    struct summary summary;
    struct device_state before;
    struct device_state after;
    int64_t resolution_ns[METRIC_COUNT];
};

void result_of(const struct timeline *timeline, struct span span, int64_t override_ns,
               enum summary_depth depth, struct result *result);

bool result_was_throttled(const struct result *result);

enum { PROBLEM_OUTPUT_SIZE = 1024 };

struct problem {
    char kind[NAME_SIZE];
    char scene[NAME_SIZE]; /* these three are "" where the problem is not of one */
    char mode[NAME_SIZE];
    char variant[2 * NAME_SIZE];
    char detail[2 * TEXT_SIZE];
    char last_output[PROBLEM_OUTPUT_SIZE]; /* of an app that failed; each line ends in a newline */
};

enum { MAX_PROBLEMS = 512 };

struct problem_list {
    size_t count;
    struct problem items[MAX_PROBLEMS];
};

/* The caller writes the detail. A full list reuses its last place. */
struct problem *problem_add(struct problem_list *problems, const char *kind, const char *scene);

void result_find_problems(const struct result *result, struct problem_list *problems);

/* For a size that was asked for and not drawn. */
void result_check_size(const struct result *result, int64_t width, int64_t height,
                       struct problem_list *problems);
void gpu_find_problems(const struct gpu_facts *gpu, struct problem_list *problems);

enum change_kind { CHANGE_UNKNOWN, CHANGE_NOISE, CHANGE_SLOWER, CHANGE_FASTER };

struct change {
    enum change_kind kind;
    double percent;    /* of the baseline's median */
    bool is_too_noisy; /* it would be a change, if the medians did not wander so */
};

bool results_share_source(const struct result *a, const struct result *b, enum metric metric);

/* Times from two sources are not compared. */
struct change result_change(const struct result *baseline, const struct result *now,
                            enum metric metric);

/* Says what else than the app could explain a change, or leaves "". */
void result_caveats(const struct result *baseline, const struct result *now, char *text,
                    size_t size);

/* Results to compare with, one for each scene and mode. Zeroed, it is empty. */
struct baseline {
    size_t count;
    struct baseline_entry {
        char label[TEXT_SIZE]; /* its tag, or its file's name */
        struct result result;
    } * entries; /* owned */
};

/* False when memory is short. */
bool baseline_set(struct baseline *baseline, const char *label, const struct result *result);

/* The one of this scene, in the same mode if there is such a one; or NULL. */
const struct baseline_entry *baseline_find(const struct baseline *baseline,
                                           const struct frame_state *state);
void baseline_clear(struct baseline *baseline);
