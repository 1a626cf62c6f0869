#include "reports/plot/legend.h"

enum { ROW_HEIGHT = 18, SWATCH_WIDTH = 16, SWATCH_GAP = 5, ENTRY_GAP = 16, WIDEST_WORDS = 420 };

void legend_draw(Canvas *canvas, const LegendEntry *entries, size_t count) {
    double x = PAGE_LEFT, y = canvas->y + ROW_HEIGHT / 2.0;
    for (const LegendEntry *entry = entries; entry < entries + count; entry++) {
        const double width = MIN(text_width(entry->words, FONT_SMALL), WIDEST_WORDS);
        if (x + SWATCH_WIDTH + SWATCH_GAP + width > canvas->page_right) {
            x = PAGE_LEFT;
            y += ROW_HEIGHT;
        }
        if (entry->swatch == SWATCH_AREA)
            canvas_box(canvas, (Box){x, y - 5, x + SWATCH_WIDTH, y + 6}, entry->colour, LAYER_BARS);
        else
            canvas_diamond(canvas, (Point){x + SWATCH_WIDTH / 2.0, y}, 6, entry->colour);
        x += SWATCH_WIDTH + SWATCH_GAP;
        canvas_text(canvas, (Point){x, y}, entry->words,
                    (TextStyle){FONT_SMALL, COLOUR_INK, ALIGN_LEFT}, WIDEST_WORDS);
        x += width + ENTRY_GAP;
    }
    canvas->y = y + ROW_HEIGHT / 2.0;
}
