// A table of texts, for the terminal, as Markdown or as JSON. The first column names the row and
// the last explains it. A `|` in a cell of the others separates alternatives.
#ifndef REPORTS_FORMAT_LISTING_H
#define REPORTS_FORMAT_LISTING_H

#include "reports/format/json.h"
#include "reports/format/terminal.h"

typedef struct {
    const char *const *headings; // ends with NULL; these are also the JSON keys
    GPtrArray *rows;             // of GStrv
} Listing;

Listing *listing_new(const char *const *headings);
void listing_free(Listing *listing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Listing, listing_free)

// Copies one text for each heading.
#define LISTING_ADD(listing, ...) listing_add((listing), (const char *const[]){__VA_ARGS__, NULL})
void listing_add(Listing *listing, const char *const *cells);

void listing_append_text(GString *out, const Listing *listing, const Palette *palette);
void listing_append_markdown(GString *out, const Listing *listing);
void listing_write_json(Json *json, const char *key, const Listing *listing);

#endif
