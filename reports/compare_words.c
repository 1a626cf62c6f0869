// Puts what a comparison found into the words that are printed and stored.
#include <inttypes.h>

#include "reports/compare.h"
#include "reports/search_record.h"

static const char *describe_basis(ComparisonRecord *comparison, const ComparedCause *cause) {
    static const char *const words[] = {
        [BASIS_NONE] = "",
        [BASIS_VACUOUS] = "a part of the story did not take place",
        [BASIS_BEYOND_SEARCH] = ("its schedule no longer applies, and a fresh search is not known "
                                 "to find it even under the base"),
        [BASIS_TOO_RARE] = "the base shows it too rarely to call it fixed; more --runs may tell",
        [BASIS_NEW_ROUTE] = "the base has this cause too, but not by such deviations"};
    if (cause->basis == BASIS_ACCEPTED)
        return comparison_printf(comparison, "%s shows the same cause", cause->basis_subject);
    if (cause->basis != BASIS_FRESH_SEARCH)
        return words[cause->basis];
    return comparison_printf(comparison, "not found again in %" PRIu64 " fresh schedules%s%s",
                             comparison->fresh_runs,
                             *cause->basis_subject != '\0' ? "; the check can still fail by " : "",
                             cause->basis_subject);
}

static const char *describe_note(ComparisonRecord *comparison) {
    const RecordedRemark *base = comparison_vacuity(comparison, BASE, NULL);
    const RecordedRemark *with = comparison_vacuity(comparison, WITH, NULL);
    if (with != NULL)
        return comparison_printf(comparison, "%s: %s",
                                 base != NULL ? "a part of the story tests nothing"
                                              : "the story no longer plays out",
                                 with->message);
    if (base != NULL)
        return comparison_printf(comparison, "the story does not play out under the base: %s",
                                 base->message);
    if (comparison->same_policies)
        return "the two policies do not differ in this scenario";
    return comparison->text_changed ? "the scenario's text has changed since the base was stored"
                                    : "";
}

void comparison_put_in_words(ComparisonRecord *comparison, const Case *c) {
    comparison->note = describe_note(comparison);
    for (guint i = 0; i < comparison->causes->len; i++) {
        ComparedCause *cause = comparison_cause(comparison, i);
        g_autofree char *deviations = schedule_describe(c, &cause->schedule);
        cause->deviations = comparison_printf(comparison, "%s", deviations);
        cause->evidence = describe_basis(comparison, cause);
    }
}

static bool are_equal(const Doc *a, const Doc *b) {
    g_autofree char *first = doc_to_line(a), *second = b != NULL ? doc_to_line(b) : NULL;
    return g_strcmp0(first, second) == 0;
}

char *comparison_side_label(const ComparisonRecord *comparison, Side side) {
    const RunRecord *own = comparison->runs[side],
                    *other = comparison->runs[side == BASE ? WITH : BASE];
    g_autoptr(Doc) policy = doc_parse(own->policy, own->path, NULL);
    g_autoptr(Doc) others = doc_parse(other->policy, other->path, NULL);
    GString *label = g_string_new(own->profiles);
    const Doc *defaults = doc_get(policy, "defaults"),
              *their_defaults = doc_get(others, "defaults");
    if (defaults != NULL && their_defaults != NULL && !are_equal(defaults, their_defaults))
        g_string_append_printf(label, " +defaults=%s", defaults->text);
    const Doc *flags = doc_get(policy, "flags");
    for (guint i = 0; flags != NULL && i < flags->count; i++) {
        const Doc *flag = flags->items[i], *theirs = doc_get(doc_get(others, "flags"), flag->key);
        // Another version of the program may have other flags.
        if ((theirs != NULL || g_str_equal(own->version, other->version)) &&
            !are_equal(flag, theirs))
            g_string_append_printf(label, " +%s=%s", flag->key, flag->text);
    }
    return g_string_free(label, FALSE);
}
