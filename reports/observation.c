#include "reports/observation.h"

#include "reports/format/clock.h"
#include "reports/format/escape.h"
#include "reports/story.h"

enum { VIOLATIONS_SHOWN = 10 };

static void append_violations(GString *out, const RunRecord *history, bool verbose) {
    guint count = history->violations->len, shown = verbose ? count : MIN(count, VIOLATIONS_SHOWN);
    for (guint i = 0; i < shown; i++) {
        const RecordedViolation *violation =
            &g_array_index(history->violations, RecordedViolation, i);
        ESCAPE_FILL(out, ESCAPE_TERMINAL, "  {} is violated at {}: {}\n", violation->check,
                    clock_text(history->origin, violation->time).text, violation->message);
    }
    if (shown < count)
        g_string_append_printf(out, "  and %u more, which -v shows\n", count - shown);
}

// Checks that lack the same thing share a line.
static void append_unjudged(GString *out, const RunRecord *history) {
    g_autoptr(GHashTable) told = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < history->remarks->len; i++) {
        const RecordedRemark *remark = &g_array_index(history->remarks, RecordedRemark, i);
        if (remark->type != REMARK_UNJUDGED || !g_hash_table_add(told, (char *)remark->message))
            continue;
        g_string_append(out, "  unjudged: ");
        for (guint k = i; k < history->remarks->len; k++) {
            const RecordedRemark *other = &g_array_index(history->remarks, RecordedRemark, k);
            if (other->type == REMARK_UNJUDGED && g_str_equal(other->message, remark->message))
                ESCAPE_FILL(out, ESCAPE_TERMINAL, "{}{}", k > i ? ", " : "", other->subject);
        }
        ESCAPE_FILL(out, ESCAPE_TERMINAL, "\n    {}\n", remark->message);
    }
}

void observation_append_text(GString *out, const Observation *observation, bool verbose,
                             const Palette *palette) {
    const RunRecord *history = observation->history;
    int held = 0, violated = 0, unjudged = 0;
    for (Check check = 0; check < CHECK_COUNT; check++) {
        if (!observation->sketch->loaded->cases[0].checks.off[check])
            ++*(record_violates(history, check_info[check].name)          ? &violated
                : record_leaves_unjudged(history, check_info[check].name) ? &unjudged
                                                                          : &held);
    }
    ESCAPE_FILL(out, ESCAPE_TERMINAL, "{}: {} from {} {} UTC\n", history->scenario,
                duration_text(history->duration / SECOND * SECOND).text,
                date_text(history->origin, 0).text, clock_label(history->origin, 0).text);
    if (verbose)
        story_append_whole(out, history);
    for (guint i = 0; i < observation->notes->len; i++)
        ESCAPE_FILL(out, ESCAPE_TERMINAL, "  note: {}\n", observation->notes->pdata[i]);
    append_unjudged(out, history);
    append_violations(out, history, verbose);
    g_string_append_printf(out, "%s%d violated, %d held, %d unjudged%s\n",
                           history->passed ? palette->good : palette->bad, violated, held, unjudged,
                           palette->reset);
}

static void append_verdicts(GString *out, const Retelling *retelling, const RunRecord *history) {
    if (retelling->agreement.other_verdicts == 0)
        g_string_append(out, "  verdicts: the same\n");
    for (Check check = 0; check < CHECK_COUNT; check++) {
        const char *name = check_info[check].name;
        bool is_real = record_violates(history, name);
        if (is_real != record_violates(retelling->run, name))
            g_string_append_printf(
                out, "  only the %s violates %s%s\n", is_real ? "cluster" : "model", name,
                record_leaves_unjudged(history, name) ? ", which the history leaves unjudged" : "");
    }
}

void parting_append_text(GString *out, const RunRecord *history, const Parting *parting,
                         const Palette *palette) {
    if (parting == NULL) {
        g_string_append_printf(out, "  the model follows the cluster within %s\n",
                               duration_text(history_leeway.delay).text);
        return;
    }
    g_autofree char *real = parting_describe(parting, 0), *simulated = parting_describe(parting, 1);
    g_string_append(out, palette->warning);
    ESCAPE_FILL(out, ESCAPE_TERMINAL, "  they diverge at {}:\n    cluster: {}\n    model:   {}",
                clock_text(history->origin, parting->time).text, real, simulated);
    g_string_append_printf(out, "%s\n", palette->reset);
}

void retelling_append_text(GString *out, const Retelling *retelling, const RunRecord *history,
                           const Palette *palette) {
    const Agreement *agreement = &retelling->agreement;
    ESCAPE_FILL(out, ESCAPE_TERMINAL, "\n{}: {}\n", retelling->run->path, retelling->run->profiles);
    append_verdicts(out, retelling, history);
    g_string_append_printf(out, "  at the end: %d machines, %d cordoned",
                           agreement->ends[0].machines, agreement->ends[0].cordoned_nodes);
    if (agreement_ends_alike(agreement))
        g_string_append(out, ", in both\n");
    else
        g_string_append_printf(out, "; in the model %d and %d\n", agreement->ends[1].machines,
                               agreement->ends[1].cordoned_nodes);
    parting_append_text(out, history, agreement->parts ? &agreement->parting : NULL, palette);
}

void parting_write_json(Json *json, const Parting *parting) {
    static const char *const sides[] = {"cluster", "model"};
    json_open_object(json, "parting");
    json_integer(json, "time_ms", parting->time);
    json_string(json, "kind", parting->kind);
    json_string(json, "object", parting->name);
    json_string(json, "field", parting->field);
    for (size_t side = 0; side < COUNT_OF(sides); side++)
        json_string(json, sides[side], parting->values[side]);
    json_close_object(json);
}

void retelling_write_json(Json *json, const char *key, const Retelling *retelling) {
    const Agreement *agreement = &retelling->agreement;
    json_open_object(json, key);
    json_string(json, "path", retelling->run->path);
    json_string(json, "profiles", retelling->run->profiles);
    json_boolean(json, "same_verdicts", agreement->other_verdicts == 0);
    json_boolean(json, "same_end", agreement_ends_alike(agreement));
    if (agreement->parts)
        parting_write_json(json, &agreement->parting);
    json_close_object(json);
}
