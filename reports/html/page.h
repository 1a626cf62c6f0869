// The report: one HTML page that needs no other file and no network. It is made of sections, and
// these of entries: a line that opens to show everything about one result.
#ifndef REPORTS_HTML_PAGE_H
#define REPORTS_HTML_PAGE_H

#include "reports/format/escape.h"
#include "reports/store/latest.h"

// Appends the markup, with each {} replaced by the next of the texts, escaped.
#define HTML(out, markup, ...) ESCAPE_FILL((out), ESCAPE_XML, (markup), __VA_ARGS__)

// X(identifier, id, title, the word for the entries that need attention)
#define SECTIONS(X)                                                                                \
    X(CASES, "cases", "Cases", "failed")                                                           \
    X(HISTORIES, "histories", "Histories", "violating")                                            \
    X(FINDINGS, "findings", "Findings", "new")                                                     \
    X(COMPARISONS, "comparisons", "Comparisons", "regressed")                                      \
    X(SWEEPS, "sweeps", "Sweeps", "violating")                                                     \
    X(OUTDATED, "outdated", "Outdated", "not counted")

typedef enum {
#define X(id, ...) SECTION_##id,
    SECTIONS(X)
#undef X
        SECTION_COUNT
} Section;

// NULL texts count as empty.
typedef struct {
    Section section; // unless it is outdated
    const Invocation *invocation;
    Standing standing;
    const char *status;
    bool attention; // such entries come first, and the first few are open
    const char *path, *scenario, *case_name, *profiles, *description;
    const char *subject; // tells one case's entries apart, as a finding's cause does
    const char *badges;  // markup
} EntryHead;

typedef struct HtmlPage HtmlPage;

HtmlPage *page_new(const char *source);
void page_free(HtmlPage *page);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HtmlPage, page_free)

// Each returns markup of the page's, for the caller to add to: an entry's body, and what stands
// below a section's entries.
GString *page_add_entry(HtmlPage *page, const EntryHead *head);
GString *page_footer(HtmlPage *page, Section section);

// For results that need no entry.
void page_count_more(HtmlPage *page, Section section, guint count);

guint page_count(const HtmlPage *page, Section section);
GString *page_html(const HtmlPage *page);

#endif
