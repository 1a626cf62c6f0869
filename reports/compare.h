// Comparisons, for the terminal, for a pull request, as JSON and for CI.
#ifndef REPORTS_COMPARE_H
#define REPORTS_COMPARE_H

#include "analysis/compare/comparison.h"
#include "lang/case.h"
#include "reports/firings.h"
#include "reports/format/ci.h"

// Fills in the note, and the causes' deviations and evidence, of a comparison that was just made.
void comparison_put_in_words(ComparisonRecord *comparison, const Case *c);

// A side's profiles, switches, rules and scripts, and the flags that the other lacks. For the
// caller to free.
char *comparison_side_label(const ComparisonRecord *comparison, Side side);

// A line with the verdict, then what comparison_append_body gives. `verbose` adds the causes and
// the measures that are alike under both policies.
void comparison_append_text(GString *out, const ComparisonRecord *comparison, bool verbose,
                            const Palette *palette);
void comparison_append_body(GString *out, const ComparisonRecord *comparison, bool verbose,
                            const Palette *palette);

void comparison_add_to_ci(CiReport *report, const ComparisonRecord *comparison);
void comparison_add_firings(Firings *firings, const ComparisonRecord *comparison);

// "scenario/case", for the caller to free.
char *comparison_title(const ComparisonRecord *comparison);

// One line: the checks by their fates, or else where the runs diverge. For the caller to free.
char *comparison_gist(const ComparisonRecord *comparison);

// "a=on or b=on"; "a=on and b=on together". For the caller to free.
char *culprits_describe(Culprits culprits);

// Of an array of ComparisonRecord.
guint comparisons_count(const GPtrArray *comparisons, Shift shift);
GPtrArray *comparisons_that_differ(const GPtrArray *comparisons); // the gravest first; borrowed
void comparisons_append_totals(GString *out, const GPtrArray *comparisons); // "1 regressed, ..."
void comparisons_append_markdown(GString *out, const GPtrArray *comparisons);
void comparisons_write_json(Json *json, const GPtrArray *comparisons); // into an open object

#endif
