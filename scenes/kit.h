/* The drawing helpers that scenes share. The kit owns every GL object that it makes, until
 * kit_reset. Render thread only. */
#pragma once

#include "gl.h"
#include "scene.h"

/* Every vertex shader's input is `position`, at this location. */
enum { KIT_POSITION = 0 };

/* Starts a fragment shader of GLSL ES 1.00 with the best precision that the device has. */
#define KIT_PRECISION                                                                              \
    "#ifdef GL_FRAGMENT_PRECISION_HIGH\n"                                                          \
    "precision highp float;\n"                                                                     \
    "#else\n"                                                                                      \
    "precision mediump float;\n"                                                                   \
    "#endif\n"

/* Covers the target with the kit's quad, and gives fragments `place`, from -1 to 1. */
extern const char kit_full_screen_shader[];

/* Red, green and blue of the six colours that the scenes use. */
extern const GLfloat kit_palette[6][3];

/* Deletes the kit's objects and puts GL's state back to its defaults. */
void kit_reset(void);

/* Why a shader of this scene failed to build, or NULL. */
const char *kit_error(void);

/* The draw calls since the last time this was asked. */
uint32_t kit_take_draw_calls(void);

GLuint kit_program(const char *vertex_source, const char *fragment_source);
GLuint kit_buffer(void);

/* A texture to draw into. It starts zeroed, and is its maker's to delete. */
struct kit_target {
    GLuint framebuffer;
    GLuint texture;
    GLsizei width;
    GLsizei height;
};

/* Binds the target, first giving it the frame's size. False when the device cannot. */
bool kit_target_fit(struct kit_target *target, const struct scene_frame *frame);
void kit_target_delete(struct kit_target *target);

/* Binds the framebuffer where frames end up: 0 for the window, or a picture's. */
void kit_set_screen(GLuint framebuffer);

/* Feeds `position` from a buffer of x,y pairs, or from a quad's corners, from -1 to 1. */
void kit_use_points(GLuint buffer);
void kit_use_quad(void);

void kit_clear(void);
void kit_blend(GLenum source, GLenum destination);
void kit_draw_quad(void);
void kit_draw_quads_instanced(uint32_t count);
void kit_draw_points(uint32_t count);

/* The frame's place in the animation, in seconds at 60 frames a second. It wraps, so that a
 * float still tells one frame from the next. */
GLfloat kit_time(const struct scene_frame *frame);

/* `count` times the frame's load, and at least 1. */
uint32_t kit_scaled(const struct scene_frame *frame, uint32_t count);

/* A fixed pseudo-random number from 0 to 1 for each seed. */
GLfloat kit_random(uint32_t seed);
