// How often the rules that serve many scenarios fired, over all of them.
#ifndef REPORTS_FIRINGS_H
#define REPORTS_FIRINGS_H

#include "reports/format/json.h"
#include "reports/format/terminal.h"
#include "runner/record.h"

typedef struct Firings Firings;

Firings *firings_new(void);
void firings_free(Firings *firings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Firings, firings_free)

// Of one case. `remark` is its REMARK_RULE, which may say why the rule could not fire.
void firings_add(Firings *firings, const char *rule, int64_t count, const char *remark);
void firings_add_run(Firings *firings, const RunRecord *run);

// A line for each rule.
void firings_append_text(GString *out, const Firings *firings, const Palette *palette);
void firings_append_markdown(GString *out, const Firings *firings);

// The key `rules` of an open object.
void firings_write_json(Json *json, const Firings *firings);

#endif
