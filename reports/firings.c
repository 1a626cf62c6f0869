#include "reports/firings.h"

#include <inttypes.h>

#include "lang/yaml/input.h"
#include "reports/format/escape.h"
#include "reports/format/wording.h"

typedef struct {
    char *rule;
    int64_t count;
    guint cases, cases_fired;
    char *remark; // that every run has had; NULL once they differ
} Total;

struct Firings {
    GArray *totals; // in order of appearance
};

static void clear_total(gpointer total) {
    g_free(((Total *)total)->rule);
    g_free(((Total *)total)->remark);
}

Firings *firings_new(void) {
    Firings *firings = g_new(Firings, 1);
    firings->totals = g_array_new(FALSE, FALSE, sizeof(Total));
    g_array_set_clear_func(firings->totals, clear_total);
    return firings;
}

void firings_free(Firings *firings) {
    g_array_unref(firings->totals);
    g_free(firings);
}

static Total *total_at(const Firings *firings, guint index) {
    return &g_array_index(firings->totals, Total, index);
}

void firings_add(Firings *firings, const char *rule, int64_t count, const char *remark) {
    guint index = 0;
    while (index < firings->totals->len && !g_str_equal(total_at(firings, index)->rule, rule))
        index++;
    if (index == firings->totals->len)
        g_array_append_vals(firings->totals,
                            &(Total){.rule = g_strdup(rule), .remark = g_strdup(remark)}, 1);
    Total *total = total_at(firings, index);
    total->count += count;
    total->cases++;
    total->cases_fired += count > 0;
    if (g_strcmp0(total->remark, remark) != 0)
        g_clear_pointer(&total->remark, g_free);
}

void firings_add_run(Firings *firings, const RunRecord *run) {
    for (guint i = 0; i < run->remarks->len; i++) {
        const RecordedRemark *remark = &g_array_index(run->remarks, RecordedRemark, i);
        if (remark->type == REMARK_RULE && remark->line == 0)
            firings_add(firings, remark->subject, remark->count, remark->message);
    }
}

static char *describe(const Total *total) {
    bool is_hook = names_script_line(total->rule);
    const char *noun = is_hook ? "hook" : "rule", *verb = is_hook ? "ran" : "fired";
    if (total->count > 0)
        return g_strdup_printf("%s %s %s %" PRId64 " time%s, in %u of %u case%s", noun, total->rule,
                               verb, total->count, plural((guint64)total->count),
                               total->cases_fired, total->cases, plural(total->cases));
    return total->remark != NULL ? g_strdup(total->remark)
                                 : g_strdup_printf("%s %s never %s", noun, total->rule, verb);
}

void firings_append_text(GString *out, const Firings *firings, const Palette *palette) {
    for (guint i = 0; i < firings->totals->len; i++) {
        g_autofree char *line = describe(total_at(firings, i));
        terminal_append_coloured(out, palette,
                                 total_at(firings, i)->count == 0 ? palette->warning : "", line);
        g_string_append_c(out, '\n');
    }
}

void firings_append_markdown(GString *out, const Firings *firings) {
    for (guint i = 0; i < firings->totals->len; i++) {
        g_autofree char *line = describe(total_at(firings, i));
        ESCAPE_FILL(out, ESCAPE_MARKDOWN, i == 0 ? "\n- {}\n" : "- {}\n", line);
    }
}

void firings_write_json(Json *json, const Firings *firings) {
    json_open_array(json, "rules");
    for (guint i = 0; i < firings->totals->len; i++) {
        json_open_object(json, NULL);
        json_string(json, "name", total_at(firings, i)->rule);
        json_integer(json, "fired", total_at(firings, i)->count);
        json_integer(json, "cases", total_at(firings, i)->cases_fired);
        json_close_object(json);
    }
    json_close_array(json);
}
