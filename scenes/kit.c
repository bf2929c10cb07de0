#include "kit.h"

enum { MOST_OBJECTS = 16 };

const char kit_full_screen_shader[] =
    "attribute vec2 position;\n"
    "varying vec2 place;\n"
    "void main() {\n"
    "    place = position;\n"
    "    gl_Position = vec4(position, 0.0, 1.0);\n"
    "}\n";

const GLfloat kit_palette[6][3] = {
    {0.86F, 0.30F, 0.26F}, {0.95F, 0.66F, 0.20F}, {0.30F, 0.66F, 0.42F},
    {0.20F, 0.56F, 0.86F}, {0.56F, 0.40F, 0.80F}, {0.90F, 0.85F, 0.74F},
};

static struct {
    GLuint programs[MOST_OBJECTS];
    GLuint buffers[MOST_OBJECTS];
    GLsizei program_count;
    GLsizei buffer_count;
    GLuint quad;
    uint32_t draw_calls;
    const char *error;
    char log[512];
} kit;

void kit_reset(void)
{
    glUseProgram(0);
    glDisable(GL_BLEND);
    glDisable(GL_SCISSOR_TEST);
    glDisableVertexAttribArray(KIT_POSITION);
    while (kit.program_count > 0)
        glDeleteProgram(kit.programs[--kit.program_count]);
    glDeleteBuffers(kit.buffer_count, kit.buffers);
    kit.buffer_count = 0;
    kit.quad = 0;
    kit.draw_calls = 0;
    kit.error = NULL;
}

const char *kit_error(void)
{
    return kit.error;
}

uint32_t kit_take_draw_calls(void)
{
    uint32_t draw_calls = kit.draw_calls;
    kit.draw_calls = 0;
    return draw_calls;
}

static void attach_shader(GLuint program, GLenum type, const char *source)
{
    GLuint shader = glCreateShader(type);
    GLint compiled = 0;
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled && !kit.error) {
        glGetShaderInfoLog(shader, sizeof kit.log, NULL, kit.log);
        kit.error = kit.log;
    }
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

static bool has_room(GLsizei object_count)
{
    if (object_count == MOST_OBJECTS)
        kit.error = "the scene makes more objects than the kit holds";
    return object_count < MOST_OBJECTS;
}

GLuint kit_program(const char *vertex_source, const char *fragment_source)
{
    if (!has_room(kit.program_count))
        return 0;
    GLuint program = glCreateProgram();
    GLint linked = 0;
    attach_shader(program, GL_VERTEX_SHADER, vertex_source);
    attach_shader(program, GL_FRAGMENT_SHADER, fragment_source);
    glBindAttribLocation(program, KIT_POSITION, "position");
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked && !kit.error) {
        glGetProgramInfoLog(program, sizeof kit.log, NULL, kit.log);
        kit.error = kit.log;
    }
    kit.programs[kit.program_count++] = program;
    return program;
}

GLuint kit_buffer(void)
{
    if (!has_room(kit.buffer_count))
        return 0;
    glGenBuffers(1, &kit.buffers[kit.buffer_count]);
    return kit.buffers[kit.buffer_count++];
}

bool kit_target_fit(struct kit_target *target, const struct scene_frame *frame)
{
    GLint scene_texture = 0;
    glGetIntegerv(GL_TEXTURE_BINDING_2D, &scene_texture);
    *target = (struct kit_target){.width = (GLsizei)frame->width, .height = (GLsizei)frame->height};
    glGenTextures(1, &target->texture);
    glBindTexture(GL_TEXTURE_2D, target->texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, target->width, target->height, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, NULL);
    glBindTexture(GL_TEXTURE_2D, (GLuint)scene_texture);
    glGenFramebuffers(1, &target->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target->texture, 0);
    return glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

void kit_target_delete(struct kit_target *target)
{
    glDeleteFramebuffers(1, &target->framebuffer);
    glDeleteTextures(1, &target->texture);
    *target = (struct kit_target){0};
}

void kit_set_screen(GLuint framebuffer)
{
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
}

void kit_use_points(GLuint buffer)
{
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glVertexAttribPointer(KIT_POSITION, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(KIT_POSITION);
}

void kit_use_quad(void)
{
    static const GLfloat corners[] = {-1, -1, 1, -1, -1, 1, 1, 1};
    if (!kit.quad) {
        kit.quad = kit_buffer();
        glBindBuffer(GL_ARRAY_BUFFER, kit.quad);
        glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    }
    kit_use_points(kit.quad);
}

void kit_clear(void)
{
    glClearColor(0.07F, 0.075F, 0.10F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
}

void kit_blend(GLenum source, GLenum destination)
{
    glEnable(GL_BLEND);
    /* The target's alpha stays 1, or a compositor would show the desktop through it. */
    glBlendFuncSeparate(source, destination, GL_ZERO, GL_ONE);
}

void kit_draw_quad(void)
{
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    kit.draw_calls++;
}

void kit_draw_quads_instanced(uint32_t count)
{
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)count);
    kit.draw_calls++;
}

void kit_draw_points(uint32_t count)
{
    glDrawArrays(GL_POINTS, 0, (GLsizei)count);
    kit.draw_calls++;
}

GLfloat kit_time(const struct scene_frame *frame)
{
    return (GLfloat)(uint16_t)frame->number / 60;
}

uint32_t kit_scaled(const struct scene_frame *frame, uint32_t count)
{
    double scaled = count * frame->load + 0.5;
    return scaled < 1 ? 1 : (uint32_t)scaled;
}

GLfloat kit_random(uint32_t seed)
{
    uint32_t bits = seed * 0x9e3779b1U + 0x2545f491U;
    bits = (bits ^ bits >> 15) * 0x85ebca77U;
    bits = (bits ^ bits >> 13) * 0xc2b2ae3dU;
    return (GLfloat)((bits ^ bits >> 16) >> 8) / (1 << 24);
}
