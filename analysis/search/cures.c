#include "analysis/search/cures.h"

#include "sim/search/shrink.h"

static bool could_cure(const Case *c, Switch which) {
    const SwitchInfo *info = &switch_info[which];
    Manager manager = info->component == COMPONENT_MCO ? MANAGER_MCO : MANAGER_MCM;
    return !policy_is_on(&c->policy, which) && info->since != PROFILE_NEVER &&
           info->until == PROFILE_NEVER && cluster_spec_has_manager(&c->spec, manager);
}

Draft *cure_apply(const CaseSubject *subject, Switch which, Cause cause) {
    const Case *c = subject->plan.c;
    g_autoptr(Doc) document = doc_copy(c->document);
    g_autoptr(Doc) overlay = doc_new(DOC_MAP);
    Doc *switches =
        doc_set(doc_set(overlay, "policy", doc_new(DOC_MAP)), "switches", doc_new(DOC_MAP));
    for (Switch each = 0; each < SWITCH_COUNT; each++)
        if (each == which || (which == ALL_CURES && could_cure(c, each)))
            doc_set(switches, switch_info[each].name, doc_new_text("on"));
    doc_merge(document, overlay);
    return draft_open(subject, document, cause);
}

// With one step or delay earlier or later by the time of a few requests.
static bool shows_when_nudged(const Draft *cured, const Schedule *schedule) {
    static const int requests[] = {1, -1, 2, -2, 3, -3, 4, -4};
    for (size_t i = 0; i < schedule->count; i++) {
        for (size_t j = 0; j < COUNT_OF(requests) && schedule->deviations[i].amount > 0; j++) {
            Schedule nudged = *schedule;
            nudged.deviations[i].amount += requests[j] * draft_case(cured)->spec.world.api_latency;
            if (nudged.deviations[i].amount > 0 &&
                schedule_shows(&cured->subject->subject, &nudged, cured->cause))
                return true;
        }
    }
    return false;
}

// Whether the latest run of `cured` has a cause that the draft's lacks, of the same check or with
// no less harm. A switch that does so has only moved the trouble.
static bool is_no_better(const Draft *cured, const Draft *draft) {
    const Trial *trial = cured->subject->trial;
    g_autoptr(GArray) others = g_array_new(FALSE, FALSE, sizeof(Cause));
    for (const Violation *each = trial->violations;
         each < trial->violations + trial->violation_count; each++) {
        Cause cause = violation_cause(cured->subject->last_case, each);
        if (violation_is_of_check(each) &&
            (each->check == reason_info[draft->reason].check ||
             reason_info[each->reason].harm >= reason_info[draft->reason].harm))
            g_array_append_val(others, cause);
    }
    for (guint i = 0; i < others->len; i++)
        if (!schedule_shows(&draft->subject->subject, &draft->schedule,
                            g_array_index(others, Cause, i)))
            return true;
    return false;
}

// A shrunk schedule only just works, so a switch that merely adds a request may upset it. That is
// no cure if the deviations do it again nearby, nudged, or with longer delays.
static bool is_cured_by(const Draft *draft, Switch which) {
    g_autoptr(Draft) cured = cure_apply(draft->subject, which, draft->cause);
    if (cured == NULL)
        return false;
    Subject *subject = &cured->subject->subject;
    subject->deadline_us = 0; // or a try that is given up would pass for a cure
    Schedule schedule = draft->schedule;
    if (schedule_shows(subject, &schedule, draft->cause) || is_no_better(cured, draft) ||
        shows_when_nudged(cured, &schedule))
        return false;
    do {
        if (schedule_transplant(subject, &schedule, draft->times, draft->cause))
            return false;
    } while (schedule_lengthen(subject, &schedule));
    return true;
}

Cures cures_find(const Draft *draft) {
    Cures cures = {.tried = draft->reason != REASON_COUNT};
    for (Switch which = 0; cures.tried && which < SWITCH_COUNT; which++) {
        if (subject_is_out_of_time(&draft->subject->subject))
            return (Cures){.tried = false};
        if (could_cure(draft_case(draft), which) && is_cured_by(draft, which))
            cures.items[cures.count++] = which;
    }
    return cures;
}

bool cures_fit(const Cures *cures, const Draft *draft) {
    for (size_t i = 0; i < cures->count; i++)
        if (is_cured_by(draft, cures->items[i]))
            return true;
    return !cures->tried || (cures->count == 0 && cures_find(draft).count == 0);
}
