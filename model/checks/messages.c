// Violations in words, for after a run.
#include <glib.h>
#include <inttypes.h>

#include "model/checks/checks.h"
#include "model/objects/field.h"
#include "model/objects/words.h"

const ReasonInfo reason_info[REASON_COUNT] = {
#define REASON(id, name, check, message) {name, CHECK_##check, message},
#include "model/checks/reasons.def"
#undef REASON
};

static DurationText in_whole_seconds(Duration duration) {
    return duration_text(duration < SECOND ? duration : (duration + SECOND / 2) / SECOND * SECOND);
}

static void append_placeholder(GString *text, const char *key, const Violation *violation,
                               const ClusterSpec *spec) {
    if (g_str_has_prefix(key, "{object}"))
        g_string_append(text, name_text(spec, violation->kind, violation->name).text);
    else if (g_str_has_prefix(key, "{other}"))
        g_string_append(text, name_text(spec, violation->other_kind, violation->other).text);
    else if (g_str_has_prefix(key, "{actor}"))
        g_string_append(text, actor_info[violation->actor].name);
    else if (g_str_has_prefix(key, "{time}"))
        g_string_append(text, in_whole_seconds(violation->time_taken).text);
    else if (g_str_has_prefix(key, "{action}"))
        g_string_append(text, violation->action);
    else
        g_string_append_printf(text, "%" PRId64,
                               g_str_has_prefix(key, "{amount}") ? violation->amount
                                                                 : violation->bound);
}

char *violation_message(const Violation *violation, const ClusterSpec *spec) {
    GString *text = g_string_new(NULL);
    for (const char *at = reason_info[violation->reason].message; *at != '\0'; at++) {
        if (*at == '{') {
            append_placeholder(text, at, violation, spec);
            at = strchr(at, '}');
        } else {
            g_string_append_c(text, *at);
        }
    }
    return g_string_free(text, FALSE);
}

char *inconclusive_message(const Inconclusive *inconclusive, const ClusterSpec *spec) {
    return g_strdup_printf("the run ended at least %s too early to judge %s %s",
                           in_whole_seconds(inconclusive->lacking).text,
                           kind_info[inconclusive->kind].name,
                           name_text(spec, inconclusive->kind, inconclusive->name).text);
}
