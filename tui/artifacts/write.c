#include <cJSON.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/describe.h"
#include "artifacts/artifact.h"
#include "text.h"

static void add_text(cJSON *object, const char *key, const char *text)
{
    if (text && *text)
        cJSON_AddStringToObject(object, key, text);
    else
        cJSON_AddNullToObject(object, key);
}

/* cJSON prints NAN as null. */
static void add_rounded(cJSON *object, const char *key, double value, double steps_per_unit)
{
    cJSON_AddNumberToObject(object, key, round(value * steps_per_unit) / steps_per_unit);
}

static void add_whole(cJSON *object, const char *key, int64_t value)
{
    cJSON_AddNumberToObject(object, key, value == UNKNOWN ? (double)NAN : (double)value);
}

static cJSON *add_distribution(cJSON *object, const char *key, const struct distribution *values)
{
    const double to_nanoseconds = 1e6;
    if (values->count == 0) {
        cJSON_AddNullToObject(object, key);
        return NULL;
    }
    cJSON *figures = cJSON_AddObjectToObject(object, key);
    add_rounded(figures, "p50", values->p50, to_nanoseconds);
    add_rounded(figures, "p95", values->p95, to_nanoseconds);
    add_rounded(figures, "p99", values->p99, to_nanoseconds);
    add_rounded(figures, "max", values->max, to_nanoseconds);
    add_rounded(figures, "noise", values->noise, to_nanoseconds);
    return figures;
}

static void add_device_state(cJSON *object, const char *key, const struct device_state *state)
{
    cJSON *figures = cJSON_AddObjectToObject(object, key);
    if (state->governor[0])
        add_text(figures, "governor", state->governor);
    for (size_t i = 0; i < DEVICE_FIGURE_COUNT; i++) {
        const struct device_figure_info *info = &device_figures[i];
        if (!isnan(state->figures[i]) && info->unit)
            add_rounded(figures, info->artifact_key, state->figures[i], 100);
        else if (!isnan(state->figures[i]))
            cJSON_AddBoolToObject(figures, info->artifact_key, state->figures[i] > 0);
    }
}

static void add_gpu_timer(cJSON *device, const struct gpu_facts *gpu)
{
    cJSON *timer = cJSON_AddObjectToObject(device, "gpu_timer");
    add_text(timer, "note", gpu->note);
    add_text(timer, "check", gpu->check);
    add_text(timer, "rejected_source", gpu->rejected_source);
    add_rounded(timer, "check_timer_ms", to_ms(gpu->check_timer_ns), 1e6);
    add_rounded(timer, "check_bracket_ms", to_ms(gpu->check_bracket_ns), 1e6);
    add_whole(timer, "resolution_ns", gpu->resolution_ns);
}

static void add_device(cJSON *root, const struct artifact *artifact)
{
    const struct app_facts *app = &artifact->timeline->app;
    const struct gpu_facts *gpu = &artifact->timeline->gpu;
    cJSON *device = cJSON_AddObjectToObject(root, "device");
    add_text(device, "model", app->device.model);
    add_text(device, "os", app->device.os);
    add_text(device, "architecture", app->device.architecture);
    add_text(device, "cpu", app->device.cpu);
    add_whole(device, "cores", app->device.cores);
    add_whole(device, "cpu_clock_resolution_ns", app->cpu_resolution_ns);
    add_text(device, "gl_vendor", gpu->vendor);
    add_text(device, "renderer", gpu->renderer);
    add_text(device, "gl_version", gpu->version);
    add_gpu_timer(device, gpu);
    add_device_state(device, "before", &artifact->results[0].before);
    add_device_state(device, "after", &artifact->results[artifact->result_count - 1].after);
}

static void add_state(cJSON *object, const struct frame_state *state)
{
    add_text(object, "scene", state->scene);
    add_text(object, "mode", frame_state_mode(state));
    add_text(object, "pacing", state->pacing);
    if (state->width == UNKNOWN) {
        cJSON_AddNullToObject(object, "size");
    } else {
        const double size[] = {(double)state->width, (double)state->height};
        cJSON_AddItemToObject(object, "size", cJSON_CreateDoubleArray(size, 2));
    }
    add_rounded(object, "refresh_hz", 1000 / to_ms(state->refresh_ns), 100);
    cJSON *settings = cJSON_AddObjectToObject(object, "settings");
    for (size_t i = 0; i < state->setting_count; i++)
        cJSON_AddNumberToObject(settings, state->settings[i].name, state->settings[i].value);
}

static void add_details(cJSON *object, const struct result *result)
{
    cJSON *zones = cJSON_AddObjectToObject(object, "zones_ms");
    cJSON *counters = cJSON_AddObjectToObject(object, "counters");
    for (size_t slot = 0; slot < MAX_DETAILS; slot++) {
        const struct distribution *values = &result->summary.details[slot];
        if (values->count == 0 || !result->names.names[slot][0])
            continue;
        cJSON *figures = add_distribution(slot < MAX_ZONES ? zones : counters,
                                          result->names.names[slot], values);
        add_whole(figures, "frames", (int64_t)values->count);
    }
}

static cJSON *result_to_json(const struct result *result)
{
    const struct summary *summary = &result->summary;
    cJSON *object = cJSON_CreateObject();
    add_state(object, &result->state);
    add_whole(object, "frames", summary->frames);
    add_rounded(object, "fps", summary->fps, 1000);
    add_rounded(object, "low_1pct_fps", summary->low_1pct_fps, 1000);
    add_rounded(object, "budget_ms", summary->budget_ms, 1000);
    add_whole(object, "missed", summary->missed);
    cJSON *causes = cJSON_AddObjectToObject(object, "missed_causes");
    for (enum cause cause = 0; cause < CAUSE_COUNT; cause++)
        add_whole(causes, cause_key(cause), summary->causes[cause]);
    add_whole(object, "dropped", summary->dropped);
    add_text(object, "interval_source", result->state.interval_source);
    add_distribution(object, "interval_ms", &summary->metrics[METRIC_INTERVAL]);
    add_distribution(object, "cpu_ms", &summary->metrics[METRIC_CPU]);
    add_distribution(object, "gpu_ms", &summary->metrics[METRIC_GPU]);
    add_text(object, "gpu_source", result->state.gpu_source);
    add_whole(object, "gpu_frames", (int64_t)summary->metrics[METRIC_GPU].count);
    add_distribution(object, "swap_ms", &summary->swap);
    add_distribution(object, "begin_to_gpu_done_ms", &summary->to_gpu_done);
    add_distribution(object, "begin_to_shown_ms", &summary->to_shown);
    add_details(object, result);
    char verdict[TEXT_SIZE] = "";
    describe_verdict(result, verdict, sizeof verdict);
    add_text(object, "verdict", verdict);
    return object;
}

static void format_time(time_t time, bool for_file_name, char text[32])
{
    struct tm utc;
    gmtime_r(&time, &utc);
    if (for_file_name)
        strftime(text, 32, "%Y%m%dT%H%M%SZ", &utc);
    else
        strftime(text, 32, "%Y-%m-%dT%H:%M:%SZ", &utc);
}

static void add_preamble(cJSON *root, const struct artifact *artifact)
{
    const struct app_facts *app = &artifact->timeline->app;
    char created[32];
    format_time(artifact->created, false, created);
    add_text(root, "schema", ARTIFACT_SCHEMA);
    add_text(root, "kind", "snapshot");
    add_text(root, "created", created);
    cJSON *tool = cJSON_AddObjectToObject(root, "tool");
    add_text(tool, "name", "framemon");
    add_text(tool, "version", FRAMEMON_VERSION);
    add_text(tool, "runtime_version", app->runtime_version);
    add_device(root, artifact);
    cJSON *config = cJSON_AddObjectToObject(root, "config");
    add_text(config, "target", artifact->target_kind);
    add_text(config, "app", app->name);
    add_text(config, "run", app->run_id);
    add_text(config, "tag", artifact->tag);
    add_rounded(config, "budget_ms",
                to_ms(artifact->budget_override_ns ? artifact->budget_override_ns : UNKNOWN), 1000);
}

char *artifact_to_json(const struct artifact *artifact)
{
    cJSON *root = cJSON_CreateObject();
    add_preamble(root, artifact);
    cJSON *results = cJSON_AddArrayToObject(root, "results");
    for (size_t i = 0; i < artifact->result_count; i++)
        cJSON_AddItemToArray(results, result_to_json(&artifact->results[i]));
    cJSON *problems = cJSON_AddArrayToObject(root, "problems");
    for (size_t i = 0; i < artifact->problems->count; i++) {
        const struct problem *problem = &artifact->problems->items[i];
        cJSON *object = cJSON_CreateObject();
        add_text(object, "kind", problem->kind);
        add_text(object, "scene", problem->scene);
        add_text(object, "detail", problem->detail);
        cJSON_AddItemToArray(problems, object);
    }
    char *printed = cJSON_Print(root);
    cJSON_Delete(root);
    size_t size = printed ? strlen(printed) + 2 : 0;
    char *text = printed ? malloc(size) : NULL;
    if (text)
        snprintf(text, size, "%s\n", printed);
    cJSON_free(printed);
    return text;
}

static void make_stem(const struct artifact *artifact, char *stem, size_t size)
{
    const struct app_facts *app = &artifact->timeline->app;
    const char *scene = artifact->result_count == 1 ? artifact->results[0].state.scene : "tour";
    char created[32];
    format_time(artifact->created, true, created);
    file_name_add(stem, size, app->device.model[0] ? app->device.model : artifact->target_kind);
    file_name_add(stem, size, scene[0] ? scene : app->name);
    file_name_add(stem, size, artifact->tag);
    text_append(stem, size, "%s%s", stem[0] ? "-" : "", created);
}

bool artifact_save(const struct artifact *artifact, const char *output, char path[PATH_SIZE],
                   char problem[PROBLEM_SIZE])
{
    char stem[128] = "";
    char *text = artifact_to_json(artifact);
    if (!text) {
        snprintf(problem, PROBLEM_SIZE, "cannot save: out of memory");
        return false;
    }
    make_stem(artifact, stem, sizeof stem);
    if (output)
        text_clean(path, PATH_SIZE, output);
    bool saved =
        output ? file_write(output, text, problem) : file_write_new(stem, text, path, problem);
    free(text);
    return saved;
}
