// An explanation as text, as Markdown, as a Mermaid sequence diagram and as JSON.
#ifndef REPORTS_EXPLAIN_H
#define REPORTS_EXPLAIN_H

#include "reports/explanation.h"
#include "reports/format/json.h"
#include "reports/format/terminal.h"

// Every line starts with `indent`.
void explanation_append_text(GString *out, const Palette *palette, const char *indent,
                             const Explanation *explanation);
void explanation_append_markdown(GString *out, const Explanation *explanation); // a table
void explanation_append_mermaid(GString *out, const Explanation *explanation);  // without a fence
void explanation_write_json(Json *json, const char *key, const Explanation *explanation);

#endif
