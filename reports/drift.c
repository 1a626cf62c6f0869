#include "reports/drift.h"

#include <string.h>

#include "reports/format/escape.h"
#include "reports/format/json.h"
#include "reports/format/wording.h"

enum { SCENARIOS_SHOWN = 3 };

static char *name_of(const ChangedFunction *change) {
    if (*change->name == '\0')
        return g_strdup("(declarations)");
    return g_strconcat(change->receiver, *change->receiver != '\0' ? "." : "", change->name, NULL);
}

static void append_modelled(GString *out, const ModelledChange *modelled) {
    const GPtrArray *scenarios = modelled->scenarios;
    ESCAPE_FILL(out, ESCAPE_TERMINAL, "  {}  {}\n    ", modelled->function, modelled->change->file);
    if (scenarios->len == 0)
        g_string_append(out, "no scenario reaches it");
    for (guint i = 0; i < MIN(scenarios->len, SCENARIOS_SHOWN); i++)
        ESCAPE_FILL(out, ESCAPE_TERMINAL, "{}{}", i > 0 ? ", " : "reached by ",
                    scenarios->pdata[i]);
    if (scenarios->len > SCENARIOS_SHOWN)
        g_string_append_printf(out, " and %u more", scenarios->len - SCENARIOS_SHOWN);
    g_string_append_c(out, '\n');
}

void drift_append_text(GString *out, const Drift *drift) {
    if (drift->modelled->len > 0)
        g_string_append(out, "Modelled:\n");
    for (guint i = 0; i < drift->modelled->len; i++)
        append_modelled(out, &g_array_index(drift->modelled, ModelledChange, i));
    const char *file = "";
    for (guint i = 0; i < drift->unmodelled->len; i++) {
        const ChangedFunction *change = drift->unmodelled->pdata[i];
        g_autofree char *name = name_of(change);
        if (strcmp(change->file, file) == 0)
            ESCAPE_FILL(out, ESCAPE_TERMINAL, ", {}", name);
        else
            ESCAPE_FILL(g_string_append(out, i == 0 ? "Not modelled:\n" : "\n"), ESCAPE_TERMINAL,
                        "  in {}: {}", change->file, name);
        file = change->file;
    }
    g_string_append(out, drift->unmodelled->len > 0 ? "\n\n" : drift->changes->len > 0 ? "\n" : "");
    g_string_append_printf(out, "%u modelled function%s changed since ", drift->modelled->len,
                           plural(drift->modelled->len));
    ESCAPE_FILL(out, ESCAPE_TERMINAL, "{}", drift->base);
    g_string_append_printf(out, ", and %u not modelled\n", drift->unmodelled->len);
}

void drift_append_json(GString *out, const Drift *drift) {
    Json json = {.out = out};
    json_open_object(&json, NULL);
    json_string(&json, "base", drift->base);
    json_open_array(&json, "modelled");
    for (guint i = 0; i < drift->modelled->len; i++) {
        const ModelledChange *modelled = &g_array_index(drift->modelled, ModelledChange, i);
        json_open_object(&json, NULL);
        json_string(&json, "function", modelled->function);
        json_string(&json, "file", modelled->change->file);
        json_strings(&json, "scenarios", modelled->scenarios);
        json_close_object(&json);
    }
    json_close_array(&json);
    json_open_array(&json, "unmodelled");
    for (guint i = 0; i < drift->unmodelled->len; i++) {
        const ChangedFunction *change = drift->unmodelled->pdata[i];
        json_open_object(&json, NULL);
        json_string(&json, "function", *change->name != '\0' ? change->name : NULL);
        json_string(&json, "receiver", *change->receiver != '\0' ? change->receiver : NULL);
        json_string(&json, "file", change->file);
        json_close_object(&json);
    }
    json_close_array(&json);
    json_close_object(&json);
}
