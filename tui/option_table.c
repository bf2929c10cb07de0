#include "option_table.h"

#include <math.h>
#include <string.h>

#include "text.h"

static bool read_whole(const char *text, double least, double most, int64_t *whole)
{
    double number = 0;
    bool fine = text_to_number(text, &number) && number >= least && number <= most &&
                number == floor(number);
    *whole = fine ? (int64_t)number : 0;
    return fine;
}

static const char *read_scene(struct options *options, const char *value)
{
    options->scene = value;
    return NULL;
}

static const char *read_package(struct options *options, const char *value)
{
    options->package = value;
    return NULL;
}

static const char *read_mode(struct options *options, const char *value)
{
    options->mode = value;
    bool fine =
        strcmp(value, "paced") == 0 || strcmp(value, "uncapped") == 0 || strcmp(value, "both") == 0;
    return fine ? NULL : "paced or uncapped, or in framemon bench both";
}

static const char *read_size(struct options *options, const char *value)
{
    char width_text[16];
    int64_t width = 0;
    int64_t height = 0;
    size_t split = strcspn(value, "xX");
    TEXT_SET(width_text, "%.*s", (int)split, value);
    if (!value[split] || !read_whole(width_text, 1, 16384, &width) ||
        !read_whole(value + split + 1, 1, 16384, &height))
        return "WIDTHxHEIGHT, each from 1 to 16384, such as 1280x720";
    options->width = (uint32_t)width;
    options->height = (uint32_t)height;
    return NULL;
}

/* Reads NAME=NUMBER up to a comma, and moves *list past it, or to NULL at the end. */
static bool read_pair(const char **list, struct setting_value *pair)
{
    char text[2 * NAME_SIZE];
    size_t length = strcspn(*list, ",");
    TEXT_SET(text, "%.*s", (int)length, *list);
    *list = (*list)[length] ? *list + length + 1 : NULL;
    char *equals = strchr(text, '=');
    if (length >= sizeof text || !equals || equals == text ||
        !text_to_number(equals + 1, &pair->value))
        return false;
    *equals = '\0';
    TEXT_CLEAN(pair->name, text);
    return true;
}

static const char *read_settings(struct options *options, const char *value)
{
    while (value) {
        if (options->setting_count == MAX_SETTINGS)
            return "at most 16 settings";
        if (!read_pair(&value, &options->settings[options->setting_count++]))
            return "NAME=NUMBER, with commas between, such as load=2,in_flight=1";
    }
    return NULL;
}

static const char *read_tag(struct options *options, const char *value)
{
    TEXT_CLEAN(options->tag, value);
    return strlen(value) < sizeof options->tag ? NULL : "a text of at most 47 bytes";
}

static const char *read_budget(struct options *options, const char *value)
{
    double budget_ms = 0;
    if (!text_to_number(value, &budget_ms) || budget_ms < 0.1 || budget_ms > 1000)
        return "milliseconds from 0.1 to 1000, such as 33.3";
    options->budget_ns = llround(budget_ms * 1e6);
    return NULL;
}

static const char *read_pid(struct options *options, const char *value)
{
    return read_whole(value, 1, INT32_MAX, &options->pid) ? NULL : "a process id";
}

static const char *read_timeout(struct options *options, const char *value)
{
    bool fine = text_to_number(value, &options->timeout_seconds) && options->timeout_seconds > 0 &&
                options->timeout_seconds <= 1e7;
    return fine ? NULL : "a number of seconds above 0";
}

static const char *read_baseline(struct options *options, const char *value)
{
    options->baseline = value;
    return NULL;
}

static const char *read_frames(struct options *options, const char *value)
{
    return read_whole(value, 1, 1e6, &options->frames) ? NULL : "a number from 1 to 1000000";
}

static const char *read_skip(struct options *options, const char *value)
{
    return read_whole(value, 0, 1e6, &options->skip) ? NULL : "a number from 0 to 1000000";
}

/* "90", "90s", "1.5m" or "2h". */
static const char *read_duration(const char *value, double *seconds)
{
    char number[32];
    size_t length = strcspn(value, "smh");
    TEXT_SET(number, "%.*s", (int)length, value);
    bool fine = strlen(value) <= length + 1 && text_to_number(number, seconds);
    *seconds *= value[length] == 'h' ? 3600 : value[length] == 'm' ? 60 : 1;
    return fine && *seconds >= 0.001 && *seconds <= 1e8 ? NULL : "a time such as 60s, 5m or 1h";
}

static const char *read_seconds(struct options *options, const char *value)
{
    return read_duration(value, &options->seconds);
}

static const char *read_every(struct options *options, const char *value)
{
    return read_duration(value, &options->every_seconds);
}

static const char *read_format(struct options *options, const char *value)
{
    options->format = value;
    return NULL;
}

static const char *read_sensor(struct options *options, const char *value)
{
    options->sensor = value;
    return value[0] ? NULL : "a serial port, such as /dev/ttyACM0";
}

static const char *read_flashes(struct options *options, const char *value)
{
    return read_whole(value, 1, 1000, &options->flashes) ? NULL : "a number from 1 to 1000";
}

static const char *read_output(struct options *options, const char *value)
{
    options->output = value;
    return value[0] ? NULL : "a file's name, or - for standard output";
}

static const char *read_runs(struct options *options, const char *value)
{
    return read_whole(value, 1, MOST_RUNS, &options->runs) ? NULL : "a number from 1 to 100";
}

static const char *read_scene_seconds(struct options *options, const char *value)
{
    bool fine = text_to_number(value, &options->scene_seconds) && options->scene_seconds >= 0.1 &&
                options->scene_seconds <= 1e6;
    return fine ? NULL : "a number of seconds from 0.1 up";
}

static const char *read_ab(struct options *options, const char *value)
{
    struct setting_value *ab = options->ab;
    bool fine = read_pair(&value, &ab[0]) && text_to_number(value, &ab[1].value) &&
                fabs(ab[1].value - ab[0].value) >= 1e-6;
    TEXT_SET(ab[1].name, "%s", ab[0].name);
    return fine ? NULL : "KEY=A,B with two different numbers, such as in_flight=1,2";
}

static const char *read_tolerance(struct options *options, const char *value)
{
    char number[NAME_SIZE];
    size_t length = strlen(value);
    TEXT_SET(number, "%.*s", (int)(length - (length > 0 && value[length - 1] == '%')), value);
    double percent = 0;
    bool fine = text_to_number(number, &percent) && percent >= 0 && percent <= 1e4;
    options->tolerance = percent / 100;
    return fine ? NULL : "a percentage from 0 to 10000, such as 10";
}

static const char *read_limits(struct options *options, const char *value)
{
    while (value) {
        struct setting_value pair;
        if (options->limit_count == MOST_LIMITS)
            return "at most 16 limits";
        struct limit *limit = &options->limits[options->limit_count++];
        if (!read_pair(&value, &pair) || !figure_parse(pair.name, &limit->figure) || pair.value < 0)
            return "FIGURE=LIMIT, such as interval.p99=20; a figure is missed, or interval, cpu or "
                   "gpu with .p50, .p95, .p99 or .max";
        limit->most = pair.value;
    }
    return NULL;
}

#define SWITCH(field) .switch_offset = offsetof(struct options, field)

/* By hand, since getopt takes abbreviations, which every later option would put at risk. */
static const struct option option_table[] = {
    {"--scene", OPTIONS_TARGET, .read = read_scene},
    {"--mode", OPTIONS_TARGET, .read = read_mode},
    {"--size", OPTIONS_TARGET, .read = read_size},
    {"--set", OPTIONS_TARGET, .read = read_settings},
    {"--tag", OPTIONS_TARGET, .read = read_tag},
    {"--budget", OPTIONS_TARGET | OPTIONS_BUDGET, .read = read_budget},
    {"--pid", OPTIONS_TARGET, .read = read_pid},
    {"--timeout", OPTIONS_TARGET, .read = read_timeout},
    {"--baseline", OPTIONS_TARGET, .read = read_baseline},
    {"--app", OPTIONS_TARGET, .read = read_package},
    {"--frames", OPTIONS_MEASURE, .read = read_frames},
    {"--skip", OPTIONS_MEASURE, .read = read_skip},
    {"--output", OPTIONS_OUTPUT, .read = read_output},
    {"--seconds", OPTIONS_RECORD, .read = read_seconds},
    {"--every", OPTIONS_SHOW, .read = read_every},
    {"--format", OPTIONS_EXPORT, .read = read_format},
    {"--runs", OPTIONS_SUITE, .read = read_runs},
    {"--scene-seconds", OPTIONS_SUITE, .read = read_scene_seconds},
    {"--ab", OPTIONS_SUITE, .read = read_ab},
    {"--sensor", OPTIONS_LATENCY, .read = read_sensor},
    {"--flashes", OPTIONS_LATENCY, .read = read_flashes},
    {"--tolerance", OPTIONS_GATE, .read = read_tolerance},
    {"--max", OPTIONS_GATE, .read = read_limits},
    {"-o", OPTIONS_OUTPUT, .read = read_output},
    {"--install", OPTIONS_TARGET, SWITCH(may_install)},
    {"--layer", OPTIONS_TARGET, SWITCH(uses_layer)},
    {"--one-by-one", OPTIONS_SUITE, SWITCH(one_by_one)},
    {"--adaptive", OPTIONS_SUITE, SWITCH(is_adaptive)},
    {"--screenshots", OPTIONS_SUITE, SWITCH(takes_screenshots)},
    {"--json", OPTIONS_SHOW, SWITCH(as_json)},
    {"--markdown", OPTIONS_SHOW, SWITCH(as_markdown)},
    {"--ignore-pixels", OPTIONS_GATE, SWITCH(ignores_pixels)},
    {"--allow-different-device", OPTIONS_GATE, SWITCH(allows_other_device)},
    {"--allow-different-size", OPTIONS_GATE, SWITCH(allows_other_size)},
};

const struct option *option_find(const char *argument, const char **value)
{
    for (size_t i = 0; i < COUNT_OF(option_table); i++) {
        const char *rest = text_after(argument, option_table[i].name);
        if (rest && (*rest == '\0' || *rest == '=')) {
            *value = *rest ? rest + 1 : NULL;
            return &option_table[i];
        }
    }
    return NULL;
}
