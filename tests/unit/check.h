/* cmocka, with the headers that it needs before it. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#define TEST(name) static void name(__attribute__((unused)) void **unused_state)

/* Written so that NAN fails. */
#define assert_near(actual, expected, tolerance)                                                   \
    do {                                                                                           \
        double off = (double)(actual) - (double)(expected);                                        \
        if (!(off <= (tolerance) && -off <= (tolerance)))                                          \
            fail_msg("%s is %.9g, not %.9g", #actual, (double)(actual), (double)(expected));       \
    } while (0)

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        if (!strstr(text, part))                                                                   \
            fail_msg("'%s' is not in:\n%s", part, text);                                           \
    } while (0)

/* The same numbers on every machine. */
static inline uint32_t next_random(uint64_t *seed)
{
    *seed = *seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)(*seed >> 33);
}
