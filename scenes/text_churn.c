#include <math.h>

#include "type.h"

enum { GLYPHS = 196 };

/* Its lines are as long as the page's at load 1 and 16:9. */
static const char sentence[] =
    "each of these glyphs is new:"
    "rasterised in its own weight"
    "and slant, sent to the atlas"
    "and drawn just once. no font"
    "cache can help a quirky text"
    "that flexes and zigzags like"
    "this one, frame after frame.";

struct page {
    uint32_t columns;
    GLfloat advance;
    GLfloat time;
};

static void start(void)
{
    canvas_start();
    type_start();
}

static void store_glyph(const struct page *page, uint32_t index)
{
    GLfloat wave = 0.23F * (GLfloat)index - 3 * page->time;
    struct font_style style = {1.4F + 0.8F * sinf(wave), 0.15F * cosf(0.4F * wave)};
    type_store(index % TYPE_SLOTS, sentence[index % (sizeof sentence - 1)], style);
}

static void draw_glyph(const struct page *page, uint32_t index)
{
    uint32_t row = index / page->columns;
    struct point at = {page->advance * (GLfloat)(1 + index % page->columns),
                       page->advance * (1 + 2.2F * (GLfloat)row)};
    type_glyph(index % TYPE_SLOTS, at, page->advance, canvas_colour(row, 1));
}

static void draw(const struct scene_frame *frame)
{
    uint32_t count = kit_scaled(frame, GLYPHS);
    struct box screen = canvas_begin(frame);
    /* A glyph takes 2.2 square advances, and the margins take the rest. */
    GLfloat advance = sqrtf(screen.width * screen.height / (2.8F * (GLfloat)count));
    struct page page = {(uint32_t)fmaxf(1, screen.width / advance - 1.5F), advance,
                        kit_time(frame)};
    kit_clear();
    for (uint32_t first = 0; first < count; first += TYPE_SLOTS) {
        uint32_t end = count - first < TYPE_SLOTS ? count : first + TYPE_SLOTS;
        framemon_zone_begin(frame->monitor, "rasterise");
        for (uint32_t i = first; i < end; i++)
            store_glyph(&page, i);
        framemon_zone_end(frame->monitor);
        framemon_count(frame->monitor, "glyph_uploads", end - first);

        framemon_zone_begin(frame->monitor, "submit");
        for (uint32_t i = first; i < end; i++)
            draw_glyph(&page, i);
        canvas_flush();
        framemon_zone_end(frame->monitor);
    }
}

const struct scene scene_text_churn = {
    .name = "text_churn",
    .description = "text in ever new styles: each glyph is rasterised and uploaded",
    .start = start,
    .draw = draw,
};
