#include "runner/messages.h"

#include <inttypes.h>

#include "model/objects/words.h"

static DurationText in_whole_seconds(Duration duration) {
    return duration_text(duration < SECOND ? duration : (duration + SECOND / 2) / SECOND * SECOND);
}

static const char *actor_text(Actor actor) {
    // Their bare names would read as objects.
    if (actor == ACTOR_MACHINE || actor == ACTOR_NODE)
        return actor == ACTOR_MACHINE ? "the machine controller" : "the node controller";
    return actor != ACTOR_NOBODY ? actor_info[actor].name : "somebody";
}

static void append_placeholder(GString *text, const char *key, const Violation *violation,
                               const ClusterSpec *spec) {
    if (g_str_has_prefix(key, "{object}"))
        g_string_append(text, name_text(spec, violation->kind, violation->name).text);
    else if (g_str_has_prefix(key, "{other}"))
        g_string_append(text, name_text(spec, violation->other_kind, violation->other).text);
    else if (g_str_has_prefix(key, "{actor}"))
        g_string_append(text, actor_text(violation->actor));
    else if (g_str_has_prefix(key, "{rival}"))
        g_string_append(text, actor_text(violation->rival));
    else if (g_str_has_prefix(key, "{time}"))
        g_string_append(text, in_whole_seconds(violation->time_taken).text);
    else if (g_str_has_prefix(key, "{action}"))
        g_string_append(text, disruption_info[violation->action].phrase);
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

static char *check_message(const Violation *violation, const ClusterSpec *spec) {
    GString *text = g_string_new(NULL);
    fill_in(text, reason_info[violation->reason].message, violation, spec);
    if (violation->obstacle.type != OBSTACLE_NONE) {
        g_string_append(text, ": ");
        fill_in(text, obstacle_info[violation->obstacle.type].phrase, violation, spec);
    }
    return g_string_free(text, FALSE);
}

char *obstacle_message(const Violation *violation, const ClusterSpec *spec) {
    GString *text = g_string_new(NULL);
    fill_in(text, obstacle_info[violation->obstacle.type].phrase, violation, spec);
    return g_string_free(text, FALSE);
}

static void append_state(GString *out, const Violation *violation, const Case *c) {
    const ClusterSpec *spec = &c->spec;
    const Predicate *predicate = &violation_expectation(c, violation)->condition->predicate;
    ObjectName object = {violation->kind, violation->name};
    if (object.kind == KIND_COUNT) {
        g_string_append(out, "there was no such object");
        return;
    }
    g_string_append_printf(out, "%s %s %s", kind_info[object.kind].name,
                           name_text(spec, object.kind, object.name).text,
                           violation->values == NULL    ? "did not exist"
                           : predicate->term_count == 0 ? "existed"
                                                        : "had");
    for (size_t i = 0; violation->values != NULL && i < predicate->term_count; i++) {
        const Term *term = &predicate->terms[i];
        g_string_append(out, i > 0 ? ", " : " ");
        if (term->kind != predicate->kind)
            g_string_append_printf(out, "%s.", kind_info[term->kind].name);
        g_string_append_printf(out, "%s: ", term->field->name);
        size_t before = out->len;
        value_append(out, spec, term->field, violation->values[i]);
        if (out->len == before)
            g_string_append(out, "\"\"");
    }
}

// What was expected and what was found.
static char *expectation_message(const Violation *violation, const Case *c) {
    static const char *const manners[] = {"at the end", "always", "never", "eventually"};
    const Expectation *expectation = violation_expectation(c, violation);
    const Condition *condition = expectation->condition;
    GString *out = g_string_new("");
    g_string_printf(out, "expected %s %s", manners[expectation->type], condition->text);
    if (expectation->lasting > 0 && expectation->type != EXPECT_ALWAYS)
        g_string_append_printf(out, " for %s", duration_text(expectation->lasting).text);
    if (expectation->within != FOREVER)
        g_string_append_printf(out, " within %s", duration_text(expectation->within).text);
    g_string_append(out, ", but ");
    if (condition_counts(condition))
        g_string_append_printf(
            out, "%" PRId64 " %s%s matched", violation->amount,
            condition->request != NULL ? "request" : kind_info[condition->predicate.kind].name,
            violation->amount == 1 ? "" : "s");
    else
        append_state(out, violation, c);
    if (expectation->lasting > 0 && expectation->type == EXPECT_ALWAYS)
        g_string_append_printf(out, ", and it had not held for %s",
                               duration_text(expectation->lasting).text);
    if (violation->bound > 0)
        g_string_append_printf(out, "; %" PRId64 " later violations are not listed",
                               violation->bound);
    return g_string_free(out, FALSE);
}

char *violation_text(const Violation *violation, const Case *c) {
    return violation_is_of_check(violation) ? check_message(violation, &c->spec)
                                            : expectation_message(violation, c);
}

char *vacuity_message(const Vacuity *vacuity) {
    const Step *step = vacuity->step;
    const char *text = step != NULL ? step->text : vacuity->expectation->condition->text;
    switch (vacuity->type) {
    case VACUOUS_NO_TARGET:
        return vacuity->mention != NULL
                   ? g_strdup_printf("the step '%s' found no %s to act on", text,
                                     vacuity->mention->text)
                   : g_strdup_printf("the step '%s' had no target that it could act on", text);
    case VACUOUS_NEVER_FIRED:
        assert(step != NULL);
        return g_strdup_printf("the trigger %s never fired, so '%s' did not run", step->when->text,
                               text);
    case VACUOUS_NEVER_DUE:
        return g_strdup_printf("the run ended before the step '%s' was due", text);
    case VACUOUS_NEVER_STRUCK:
        return g_strdup_printf("no request matched the step '%s'", text);
    case VACUOUS_NEVER_EXISTED:
        return g_strdup_printf("'%s' is about an object that never existed, %s", text,
                               vacuity->mention->text);
    case VACUOUS_NEVER_JUDGED:
        return g_strdup_printf(
            "%s was never judged, since the step that it counts from did not run", text);
    case VACUOUS_NO_SENDER:
        return g_strdup_printf("%s tests nothing, since this cluster runs no such actor", text);
    case VACUOUS_HELD_FROM_START:
        return g_strdup_printf("%s holds from the start, so 'eventually' tests nothing; count from "
                               "a later step or time with 'after'",
                               text);
    default:
        return g_strdup_printf("%s tests nothing, since no such object was left at the end", text);
    }
}

// With the source that would have it.
static char *evidence_text(Evidence evidence) {
    static const char *const objects[] = {[EVIDENCE_INDEX_POOLS] =
                                              "MachineDeployments and MachineSets",
                                          [EVIDENCE_INDEX_MACHINES] = "Machines",
                                          [EVIDENCE_INDEX_NODES] = "Nodes",
                                          [EVIDENCE_INDEX_PODS] = "Pods",
                                          [EVIDENCE_INDEX_BUDGETS] = "PodDisruptionBudgets"};
    static const char *const others[EVIDENCE_COUNT] = {
        [EVIDENCE_INDEX_AUTHORS] = "who wrote (an audit log)",
        [EVIDENCE_INDEX_REQUESTS] = "refused requests (an audit log)",
        [EVIDENCE_INDEX_FLAGS] = "MCM's flags (its log from the start, or its Deployment)",
        [EVIDENCE_INDEX_AUTOSCALER] = "the autoscaler's limits and flags",
        [EVIDENCE_INDEX_CLOUD] = "the list of VMs, which no source has"};
    GString *text = g_string_new("");
    for (unsigned type = 0; type < COUNT_OF(objects); type++)
        if ((evidence >> type & 1) != 0)
            g_string_append_printf(text, "%s%s", text->len > 0 ? ", " : "", objects[type]);
    if (text->len > 0)
        g_string_append(text, " (a watch, or an audit log and a dump)");
    for (unsigned type = COUNT_OF(objects); type < EVIDENCE_COUNT; type++)
        if ((evidence >> type & 1) != 0)
            g_string_append_printf(text, "%s%s", text->len > 0 ? " and " : "", others[type]);
    return g_string_free(text, FALSE);
}

char *unjudged_message(const Unjudged *unjudged, const Case *c) {
    g_autofree char *lacking = evidence_text(unjudged->lacking);
    g_autofree char *feared = unjudged->feared != NULL ? violation_text(unjudged->feared, c) : NULL;
    switch (unjudged->why) {
    case UNJUDGED_BLIND:
        return g_strdup_printf("the history lacks %s", lacking);
    case UNJUDGED_GAP:
        return g_strdup_printf("the history lacks %s from %s on", lacking,
                               duration_text(unjudged->time).text);
    case UNJUDGED_DOUBTFUL:
        return g_strdup_printf("the history lacks %s, which might excuse this: %s", lacking,
                               feared);
    default:
        return g_strdup_printf("the history ends at least %s too early to tell%s%s",
                               in_whole_seconds(unjudged->time_left).text,
                               feared != NULL ? " whether this stays so: " : "",
                               feared != NULL ? feared : "");
    }
}
