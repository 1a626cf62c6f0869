// Searches and their findings, for the terminal, as JSON and for CI.
#ifndef REPORTS_EXPLORE_H
#define REPORTS_EXPLORE_H

#include "analysis/search/results.h"
#include "reports/format/ci.h"
#include "reports/format/json.h"
#include "reports/format/terminal.h"

void search_append_text(GString *out, const Palette *palette, const SearchRecord *search);
void search_add_to_ci(CiReport *report, const SearchRecord *search);

// Of an array of SearchRecord.
void searches_append_totals(GString *out, const Palette *palette, const GPtrArray *searches);
void searches_append_probes(GString *out, const GPtrArray *searches, bool named);
void searches_write_json(Json *json, const GPtrArray *searches); // into an open object
guint searches_count_vacuous(const GPtrArray *searches);
guint searches_count_findings(const GPtrArray *searches, FindingStatus status);

#endif
