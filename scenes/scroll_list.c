#include <math.h>
#include <stdio.h>

#include "type.h"

enum { ROW_WIDTH = 320, ROW_HEIGHT = 60 }; /* at load 1 */

static void start(void)
{
    canvas_start();
    type_start();
}

/* Shapes and then text, row after row, as a toolkit that does not reorder its widgets draws. */
static void draw_row(struct box row, uint32_t item, GLfloat scale)
{
    const struct colour card = {0.6F, 0.65F, 0.9F, 0.12F};
    const struct colour white = {1, 1, 1, 0.95F};
    struct colour accent = canvas_colour((uint32_t)(5 * kit_random(item)), 0.95F);
    GLfloat left = row.x + 6 * scale;
    GLfloat right = row.x + row.width - 6 * scale;
    canvas_rounded((struct box){left, row.y + 3 * scale, right - left, 54 * scale}, 10 * scale,
                   card);
    canvas_rounded((struct box){left + 8 * scale, row.y + 11 * scale, 38 * scale, 38 * scale},
                   19 * scale, accent);

    char title[18];
    char preview[32];
    char clock[8];
    type_words(title, sizeof title, item);
    type_words(preview, sizeof preview, ~item);
    snprintf(clock, sizeof clock, "%u:%02u", (unsigned)(item / 9 % 24), (unsigned)(item * 7 % 60));
    type_glyph((uint8_t)title[0], (struct point){left + 21 * scale, row.y + 17 * scale}, 12 * scale,
               white);
    type_line(title, (struct point){left + 56 * scale, row.y + 11 * scale}, 8.5F * scale, white);
    type_line(preview, (struct point){left + 56 * scale, row.y + 34 * scale}, 6.5F * scale,
              canvas_colour(5, 0.65F));
    type_line(clock, (struct point){right - 42 * scale, row.y + 13 * scale}, 6.5F * scale, accent);
}

static void draw(const struct scene_frame *frame)
{
    framemon_zone_begin(frame->monitor, "submit");
    kit_clear();
    struct box screen = canvas_begin(frame);
    /* More load is smaller rows: the columns come nearest to it, and the rows make up the rest. */
    GLfloat scale = 1 / sqrtf((GLfloat)frame->load);
    uint32_t columns = (uint32_t)fmaxf(1, screen.width / (ROW_WIDTH * scale) + 0.4F);
    GLfloat width = screen.width / (GLfloat)columns;
    GLfloat height = ROW_WIDTH * ROW_HEIGHT * scale * scale / width;
    scale = fminf(height / ROW_HEIGHT, width / (0.85F * ROW_WIDTH));
    for (uint32_t column = 0; column < columns; column++) {
        GLfloat scrolled_rows = kit_time(frame) * (1.5F + 0.7F * (GLfloat)(column % 3));
        uint32_t end = (uint32_t)(scrolled_rows + screen.height / height) + 1;
        for (uint32_t row = (uint32_t)scrolled_rows; row < end; row++) {
            struct box box = {width * (GLfloat)column, height * ((GLfloat)row - scrolled_rows),
                              width, height};
            draw_row(box, row + 10007 * column, scale);
        }
    }
    canvas_flush();
    framemon_zone_end(frame->monitor);
}

const struct scene scene_scroll_list = {
    .name = "scroll_list",
    .description = "scrolling lists of icons and text, laid out every frame: a typical UI",
    .start = start,
    .draw = draw,
};
