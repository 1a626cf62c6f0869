// Violations in words, for after a run.
#include <glib.h>
#include <inttypes.h>

#include "model/checks/checks.h"
#include "model/objects/field.h"
#include "model/objects/words.h"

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
        g_string_append(text, disruption_info[violation->action].phrase);
    else if (g_str_has_prefix(key, "{rival}"))
        g_string_append(text, actor_info[violation->rival].name);
    else if (g_str_has_prefix(key, "{field}"))
        g_string_append(text, violation->field);
    else if (g_str_has_prefix(key, "{error}"))
        g_string_append(text, violation->obstacle.error);
    else if (g_str_has_prefix(key, "{obstacle}"))
        g_string_append(text,
                        name_text(spec, violation->obstacle.kind, violation->obstacle.name).text);
    else
        g_string_append_printf(text, "%" PRId64,
                               g_str_has_prefix(key, "{amount}") ? violation->amount
                                                                 : violation->bound);
}

static void fill_in(GString *text, const char *template, const Violation *violation,
                    const ClusterSpec *spec) {
    for (const char *at = template; *at != '\0'; at++) {
        if (*at == '{') {
            append_placeholder(text, at, violation, spec);
            at = strchr(at, '}');
        } else {
            g_string_append_c(text, *at);
        }
    }
}

char *violation_message(const Violation *violation, const ClusterSpec *spec) {
    GString *text = g_string_new(NULL);
    fill_in(text, reason_info[violation->reason].message, violation, spec);
    if (violation->obstacle.type != OBSTACLE_NONE) {
        g_string_append(text, ": ");
        fill_in(text, obstacle_info[violation->obstacle.type].phrase, violation, spec);
    }
    return g_string_free(text, FALSE);
}

char *violation_obstacle(const Violation *violation, const ClusterSpec *spec) {
    GString *text = g_string_new(NULL);
    fill_in(text, obstacle_info[violation->obstacle.type].phrase, violation, spec);
    return g_string_free(text, FALSE);
}
