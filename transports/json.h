/* Reading values out of JSON that anyone may have written. A missing or ill-typed value, or a NULL
 * object, gives "unknown" and never an error. */
#pragma once

#include <cJSON.h>
#include <stddef.h>
#include <stdint.h>

const cJSON *json_member(const cJSON *object, const char *key);

/* The first element or member, to go on from by ->next; NULL when there is none. */
const cJSON *json_first(const cJSON *list);

/* UNKNOWN unless it is a number from `least` up to 10^15, past which cJSON loses digits. */
int64_t json_whole(const cJSON *item, int64_t least);

/* NAN unless it is a finite number. */
double json_number(const cJSON *item);

/* Cleaned, and "" unless it is a string. */
void json_text(char *target, size_t size, const cJSON *item);

#define JSON_TEXT(array, object, key) json_text(array, sizeof(array), json_member(object, key))
#define JSON_WHOLE(object, key, least) json_whole(json_member(object, key), least)
