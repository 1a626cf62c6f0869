// The language's tables, for `list` and for editors.
#ifndef LANG_REFERENCE_H
#define LANG_REFERENCE_H

#include "lang/actions.h"

// Fields are listed by fields_of in model/objects/field.h.
char *action_usage(size_t index); // "{pool, replicas}" or "NODE", for the caller to free

// A JSON Schema (draft 7) of scenario files, for the caller to free.
char *scenario_schema(void);

#endif
