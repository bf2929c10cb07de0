#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/describe.h"
#include "artifacts/artifact.h"
#include "json.h"
#include "text.h"

enum { SIZE_LIMIT = 32 << 20, MOST_RESULTS = 1024 };

static struct distribution read_distribution(const cJSON *figures, int64_t frames)
{
    struct distribution values = {
        .p50 = json_number(json_member(figures, "p50")),
        .p95 = json_number(json_member(figures, "p95")),
        .p99 = json_number(json_member(figures, "p99")),
        .max = json_number(json_member(figures, "max")),
        .noise = json_number(json_member(figures, "noise")),
    };
    values.count = isnan(values.p50) ? 0 : (size_t)frames;
    return values;
}

static struct device_state read_device_state(const cJSON *figures)
{
    struct device_state state = device_state_unknown();
    JSON_TEXT(state.governor, figures, "governor");
    for (size_t i = 0; i < DEVICE_FIGURE_COUNT; i++) {
        const cJSON *figure = json_member(figures, device_figures[i].artifact_key);
        state.figures[i] = cJSON_IsBool(figure) ? cJSON_IsTrue(figure) : json_number(figure);
    }
    return state;
}

static struct frame_state read_state(const cJSON *object)
{
    struct frame_state state = frame_state_unknown();
    char mode[NAME_SIZE];
    JSON_TEXT(state.scene, object, "scene");
    JSON_TEXT(state.pacing, object, "pacing");
    JSON_TEXT(mode, object, "mode");
    if (!state.pacing[0] && mode[0])
        TEXT_SET(state.pacing, "%s", strcmp(mode, "uncapped") == 0 ? "none" : "vsync");
    if (cJSON_IsString(json_member(object, "gpu_source")))
        JSON_TEXT(state.gpu_source, object, "gpu_source");
    const cJSON *width = json_first(json_member(object, "size"));
    if (width && json_whole(width->next, 1) != UNKNOWN) {
        state.width = json_whole(width, 1);
        state.height = json_whole(width->next, 1);
    }
    return state;
}

/* False when it lacks the figures that every result has. */
static bool read_result(const cJSON *root, const cJSON *object, struct result *result)
{
    const cJSON *device = json_member(root, "device");
    struct summary *summary = &result->summary;
    *result = (struct result){
        .state = read_state(object),
        .before = read_device_state(json_member(device, "before")),
        .after = read_device_state(json_member(device, "after")),
    };
    JSON_TEXT(result->run_id, json_member(root, "config"), "run");
    summary->frames = JSON_WHOLE(object, "frames", 1);
    summary->missed = JSON_WHOLE(object, "missed", 0);
    for (enum metric metric = 0; metric < METRIC_COUNT; metric++) {
        char key[NAME_SIZE];
        TEXT_SET(key, "%s_ms", metric_name(metric));
        summary->metrics[metric] =
            read_distribution(json_member(object, key), larger(summary->frames, 0));
    }
    return summary->missed != UNKNOWN && summary->metrics[METRIC_INTERVAL].count > 0;
}

/* Returns NULL, or what is wrong with the artifact. */
static const char *add_results(const cJSON *root, const char *path, struct baseline *baseline)
{
    char schema[NAME_SIZE];
    char label[TEXT_SIZE];
    JSON_TEXT(schema, root, "schema");
    if (!root)
        return "is not whole JSON: it may be cut short, or be some other file";
    if (!text_after(schema, "framemon/"))
        return "is not a framemon artifact";
    if (strcmp(schema, ARTIFACT_SCHEMA) != 0)
        return "comes from a newer framemon; upgrade this one to read it";

    const char *slash = strrchr(path, '/');
    JSON_TEXT(label, json_member(root, "config"), "tag");
    if (!label[0])
        TEXT_CLEAN(label, slash ? slash + 1 : path);
    const cJSON *results = json_member(root, "results");
    if (!json_first(results) || cJSON_GetArraySize(results) > MOST_RESULTS)
        return "must have from 1 to 1024 results";
    for (const cJSON *object = json_first(results); object; object = object->next) {
        struct result result;
        if (!read_result(root, object, &result))
            return "is damaged: a result lacks frames, missed or interval_ms";
        if (!baseline_set(baseline, label, &result))
            return "is too large for the memory that is left";
    }
    return NULL;
}

bool artifact_load_baseline(const char *path, struct baseline *baseline, char problem[PROBLEM_SIZE])
{
    char *text = file_read(path, SIZE_LIMIT, problem);
    if (!text)
        return false;
    bool utf16 = text_after(text, "\xff\xfe") || text_after(text, "\xfe\xff");
    cJSON *root = cJSON_ParseWithOpts(text, NULL, true);
    const char *wrong = utf16 ? "is UTF-16; save it as UTF-8" : add_results(root, path, baseline);
    if (wrong) {
        char shown[256];
        TEXT_CLEAN(shown, path);
        snprintf(problem, PROBLEM_SIZE, "%s %s. A baseline is a file that a snapshot saved", shown,
                 wrong);
    }
    cJSON_Delete(root);
    free(text);
    return !wrong;
}
