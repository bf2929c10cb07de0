#include <math.h>

#include "type.h"

enum { LINE_CHARACTERS = 38, COLUMN_CHARACTERS = 40, PARAGRAPH_LINES = 8 };

static void start(void)
{
    canvas_start();
    type_start();
}

static void draw_column(uint32_t column, GLfloat scrolled_lines, GLfloat advance, GLfloat height)
{
    GLfloat line_height = 2.2F * advance;
    GLfloat x = advance * (GLfloat)(2 + column * COLUMN_CHARACTERS);
    uint32_t end = (uint32_t)(scrolled_lines + height / line_height) + 1;
    for (uint32_t line = (uint32_t)scrolled_lines; line < end; line++) {
        char text[LINE_CHARACTERS + 1];
        bool heading = (line + 3 * column) % PARAGRAPH_LINES == 0;
        type_words(text, heading ? sizeof text / 2 : sizeof text, line + 10007 * column);
        type_line(text, (struct point){x, line_height * ((GLfloat)line - scrolled_lines)}, advance,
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
    uint32_t columns = (uint32_t)fmaxf(1, screen.width / (advance * COLUMN_CHARACTERS) + 0.9F);
    for (uint32_t column = 0; column < columns; column++)
        draw_column(column, kit_time(frame) * (GLfloat)(2 + column % 2), advance, screen.height);
    canvas_flush();
    framemon_zone_end(frame->monitor);
}

const struct scene scene_text_static = {
    .name = "text_static",
    .description = "scrolling columns of text, every glyph already in the atlas",
    .start = start,
    .draw = draw,
};
