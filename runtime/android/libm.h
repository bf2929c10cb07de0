/* All of libm.so that scenes may use. */
#pragma once

float atan2f(float y, float x);
float ceilf(float x);
float cosf(float x);
float expf(float x);
float fabsf(float x);
float floorf(float x);
float fmaxf(float x, float y);
float fminf(float x, float y);
float fmodf(float x, float y);
float powf(float x, float y);
float sinf(float x);
float sqrtf(float x);
float tanf(float x);

/* Compilers turn calls of the above into these. */
float exp2f(float x);
float ldexpf(float x, int exponent);
void sincosf(float x, float *sine, float *cosine);
