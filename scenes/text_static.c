#include <math.h>

#include "type.h"

enum { COLUMN_CHARACTERS = 40, PARAGRAPH_LINES = 8 };

static void start(void)
{
    canvas_start();
    type_start();
}

static void draw_column(struct box box, uint32_t column, GLfloat scrolled_lines, GLfloat advance)
{
    char text[2 * COLUMN_CHARACTERS];
    size_t size = (size_t)fmaxf(2, fminf(box.width / advance - 1, sizeof text));
    GLfloat line_height = 2.2F * advance;
    uint32_t end = (uint32_t)(scrolled_lines + box.height / line_height) + 1;
    for (uint32_t line = (uint32_t)scrolled_lines; line < end; line++) {
        bool heading = (line + 3 * column) % PARAGRAPH_LINES == 0;
        struct point at = {box.x + 2 * advance, line_height * ((GLfloat)line - scrolled_lines)};
        type_words(text, heading ? size / 2 : size, line + 10007 * column);
        type_line(text, at, advance,
                  heading ? canvas_colour(column + 1, 1) : canvas_colour(5, 0.85F));
    }
}

static void draw(const struct scene_frame *frame)
{
    /* More load is smaller type, so that there are more glyphs and none is hidden. */
    GLfloat advance = 7.9F / sqrtf((GLfloat)frame->load);
    framemon_zone_begin(frame->monitor, "submit");
    kit_clear();
    struct box screen = canvas_begin(frame);
    uint32_t columns = (uint32_t)fmaxf(1, screen.width / (advance * COLUMN_CHARACTERS) + 0.5F);
    GLfloat width = screen.width / (GLfloat)columns;
    for (uint32_t column = 0; column < columns; column++) {
        struct box box = {width * (GLfloat)column, 0, width, screen.height};
        draw_column(box, column, kit_time(frame) * (GLfloat)(2 + column % 2), advance);
    }
    canvas_flush();
    framemon_zone_end(frame->monitor);
}

const struct scene scene_text_static = {
    .name = "text_static",
    .description = "scrolling columns of text, every glyph already in the atlas",
    .start = start,
    .draw = draw,
};
