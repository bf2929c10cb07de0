#include "options.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "text.h"

/* Each reader returns NULL, or what the option takes. */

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
    return strcmp(value, "paced") == 0 || strcmp(value, "uncapped") == 0 ? NULL
                                                                         : "paced or uncapped";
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

static const char *read_settings(struct options *options, const char *value)
{
    static const char form[] = "NAME=NUMBER, with commas between, such as load=2,in_flight=1";
    for (const char *item = value;; item += strcspn(item, ",") + 1) {
        char pair[2 * NAME_SIZE];
        size_t length = strcspn(item, ",");
        TEXT_SET(pair, "%.*s", (int)length, item);
        char *equals = strchr(pair, '=');
        if (options->setting_count == MAX_SETTINGS)
            return "at most 16 settings";
        struct setting_value *setting = &options->settings[options->setting_count++];
        if (length >= sizeof pair || !equals || equals == pair ||
            !text_to_number(equals + 1, &setting->value))
            return form;
        *equals = '\0';
        TEXT_CLEAN(setting->name, pair);
        if (!item[length])
            return NULL;
    }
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

static const char *read_output(struct options *options, const char *value)
{
    options->output = value;
    return value[0] ? NULL : "a file's name, or - for standard output";
}

/* By hand, since getopt takes abbreviations, which every later option would put at risk. */
static const struct option {
    const char *name;
    enum option_group group;
    const char *(*read)(struct options *options, const char *value);
} option_table[] = {
    {"--scene", OPTIONS_TARGET, read_scene},       {"--mode", OPTIONS_TARGET, read_mode},
    {"--size", OPTIONS_TARGET, read_size},         {"--set", OPTIONS_TARGET, read_settings},
    {"--tag", OPTIONS_TARGET, read_tag},           {"--budget", OPTIONS_TARGET, read_budget},
    {"--pid", OPTIONS_TARGET, read_pid},           {"--timeout", OPTIONS_TARGET, read_timeout},
    {"--baseline", OPTIONS_TARGET, read_baseline}, {"--frames", OPTIONS_MEASURE, read_frames},
    {"--skip", OPTIONS_MEASURE, read_skip},        {"--output", OPTIONS_MEASURE, read_output},
    {"-o", OPTIONS_MEASURE, read_output},          {"--app", OPTIONS_TARGET, read_package},
};

/* *value is what follows '=', or NULL when the value is the next argument. */
static const struct option *find_option(const char *argument, const char **value)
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

int options_find_word(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        const char *value = NULL;
        if (argv[i][0] != '-')
            return i;
        if (find_option(argv[i], &value) && !value)
            i++;
    }
    return 0;
}

struct parser {
    struct options *options;
    uint32_t groups;
    const char *target;
    char *problem;
    size_t problem_size;
};

/* Returns how many arguments it used, or 0 with the problem written. `next` may be NULL. */
static int parse_argument(struct parser *parser, const char *argument, const char *next)
{
    char shown[TEXT_SIZE];
    const char *value = NULL;
    const struct option *option = find_option(argument, &value);
    TEXT_CLEAN(shown, argument);
    if (strcmp(argument, "--help") == 0 || strcmp(argument, "-h") == 0) {
        parser->options->wants_help = true;
    } else if (strcmp(argument, "--version") == 0) {
        parser->options->wants_version = true;
    } else if (strcmp(argument, "--install") == 0 && (parser->groups & OPTIONS_TARGET)) {
        parser->options->may_install = true;
    } else if (strcmp(argument, "--layer") == 0 && (parser->groups & OPTIONS_TARGET)) {
        parser->options->uses_layer = true;
    } else if (argument[0] != '-' && !parser->target) {
        parser->target = argument;
    } else if (argument[0] != '-') {
        snprintf(parser->problem, parser->problem_size, "'%s' is a second target; give one", shown);
    } else if (!option) {
        snprintf(parser->problem, parser->problem_size, "there is no option '%s'", shown);
    } else if (!(option->group & parser->groups)) {
        snprintf(parser->problem, parser->problem_size, "%s is an option of framemon snapshot",
                 option->name);
    } else if (!value && !next) {
        snprintf(parser->problem, parser->problem_size, "%s needs a value", option->name);
    } else {
        const char *takes = option->read(parser->options, value ? value : next);
        TEXT_CLEAN(shown, value ? value : next);
        if (!takes)
            return value ? 1 : 2;
        snprintf(parser->problem, parser->problem_size, "%s takes %s, not '%s'", option->name,
                 takes, shown);
    }
    return parser->problem[0] ? 0 : 1;
}

static bool choose_target(const struct parser *parser)
{
    struct options *options = parser->options;
    const char *text = parser->target;
    if (!text && (options->package || options->may_install))
        text = "adb";
    options->has_target = text || options->pid;
    if (text && !target_parse(&options->target, text, parser->problem, parser->problem_size))
        return false;
    const char *wrong = target_refine(&options->target, options->pid, options->package,
                                      options->may_install, options->uses_layer);
    if (!options->has_target && !(parser->groups & OPTIONS_TARGET_MAY_LACK))
        wrong = "name a target, such as local or adb; 'framemon devices' lists what there is";
    if (wrong)
        snprintf(parser->problem, parser->problem_size, "%s", wrong);
    return !wrong;
}

bool options_parse(struct options *options, uint32_t groups, int argc, char **argv,
                   int command_index, char *problem, size_t problem_size)
{
    *options = (struct options){.timeout_seconds = 30, .frames = 240, .skip = 30};
    struct parser parser = {options, groups, NULL, problem, problem_size};
    problem[0] = '\0';
    for (int i = 1, used = 1; i < argc; i += used) {
        used = i == command_index ? 1 : parse_argument(&parser, argv[i], argv[i + 1]);
        if (used == 0)
            return false;
    }
    return options->wants_help || options->wants_version || choose_target(&parser);
}
