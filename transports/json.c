#include "json.h"

#include <math.h>

#include "facts.h"
#include "text.h"

const cJSON *json_member(const cJSON *object, const char *key)
{
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

const cJSON *json_first(const cJSON *list)
{
    return list ? list->child : NULL;
}

double json_number(const cJSON *item)
{
    return item && cJSON_IsNumber(item) && isfinite(item->valuedouble) ? item->valuedouble
                                                                       : (double)NAN;
}

int64_t json_whole(const cJSON *item, int64_t least)
{
    double number = json_number(item);
    return number >= (double)least && fabs(number) < 1e15 ? (int64_t)number : UNKNOWN;
}

void json_text(char *target, size_t size, const cJSON *item)
{
    text_clean(target, size, cJSON_GetStringValue(item));
}
