// What `observe` found: the verdict on a history, and how well a scenario retells it.
#ifndef REPORTS_OBSERVATION_H
#define REPORTS_OBSERVATION_H

#include "cluster/observe/retelling.h"
#include "reports/format/json.h"
#include "reports/format/terminal.h"

void observation_append_text(GString *out, const Observation *observation, bool verbose,
                             const Palette *palette);
void retelling_append_text(GString *out, const Retelling *retelling, const RunRecord *history,
                           const Palette *palette);

// `parting` is NULL if they do not diverge.
void parting_append_text(GString *out, const RunRecord *history, const Parting *parting,
                         const Palette *palette);
void parting_write_json(Json *json, const Parting *parting); // an object under "parting"

// An object under the key.
void retelling_write_json(Json *json, const char *key, const Retelling *retelling);

#endif
