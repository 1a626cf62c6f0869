#include "analysis/search/findings.h"

#include "analysis/search/diagnosis.h"
#include "analysis/search/steps_form.h"
#include "lang/schedule.h"
#include "sim/search/shrink.h"
#include "sim/search/tally.h"

enum { VARIANTS_TRIED_AS_STEPS = 6 };

// The sightings that have one cause.
typedef struct {
    char *cause;
    char *check;
    bool allowed;
    int64_t runs;
    GPtrArray *variants; // of Sighting, shrunk; the best first
} Group;

static void group_free(gpointer pointer) {
    Group *group = pointer;
    g_free(group->cause);
    g_free(group->check);
    g_ptr_array_unref(group->variants);
    g_free(group);
}

// Lower is better: few deviations, then none that is a fault, then the sorts that real clusters
// have most often and that a step can stand for, then small ones.
static uint64_t severity(const Sighting *sighting) {
    uint64_t rarity = 0, amounts = 0;
    for (size_t i = 0; i < sighting->example.count; i++) {
        const Deviation *deviation = &sighting->example.deviations[i];
        Verb verb = (Verb)deviation->site.verb;
        rarity += !deviation_is_lateness(deviation) ? 2 : verb < VERB_WATCH;
        amounts += (uint64_t)deviation->amount;
    }
    return (uint64_t)sighting->example.count << 56 | (uint64_t)sighting->has_fault << 55 |
           rarity << 48 | amounts;
}

static gint milder_first(gconstpointer first, gconstpointer second) {
    uint64_t a = severity(*(Sighting *const *)first), b = severity(*(Sighting *const *)second);
    return (a > b) - (a < b);
}

static gint frequent_first(gconstpointer first, gconstpointer second) {
    const Group *a = *(Group *const *)first, *b = *(Group *const *)second;
    return a->runs != b->runs ? (a->runs < b->runs ? 1 : -1) : strcmp(a->cause, b->cause);
}

static Group *group_for(GPtrArray *groups, const Diagnosis *diagnosis) {
    for (guint i = 0; i < groups->len; i++)
        if (g_str_equal(((Group *)groups->pdata[i])->cause, diagnosis->cause))
            return groups->pdata[i];
    const RecordedViolation *violation = diagnosis_violation(diagnosis);
    Group *group = g_new(Group, 1);
    *group = (Group){g_strdup(diagnosis->cause), g_strdup(violation->check), violation->allowed, 0,
                     g_ptr_array_new()};
    g_ptr_array_add(groups, group);
    return group;
}

static GPtrArray *group_by_cause(CaseSubject *subject, GArray *sightings) {
    GPtrArray *groups = g_ptr_array_new_with_free_func(group_free);
    for (guint i = 0; i < sightings->len; i++) {
        Sighting *sighting = &g_array_index(sightings, Sighting, i);
        schedule_shrink(&subject->subject, &sighting->example, sighting->symptom);
        sighting->has_fault = schedule_has_fault(&subject->subject, &sighting->example);
        g_auto(Diagnosis) diagnosis =
            diagnose_known(subject, &sighting->example, sighting->symptom);
        Group *group = group_for(groups, &diagnosis);
        group->runs += (int64_t)sighting->runs;
        g_ptr_array_add(group->variants, sighting);
    }
    for (guint i = 0; i < groups->len; i++)
        g_ptr_array_sort(((Group *)groups->pdata[i])->variants, milder_first);
    g_ptr_array_sort(groups, frequent_first);
    return groups;
}

// Gives the document the finding's name and description, ahead of everything else.
static char *titled_text(const Doc *document, const char *name, const char *cause) {
    g_autoptr(Doc) titled = doc_new(DOC_MAP);
    doc_set(titled, "name", doc_new_text(name));
    doc_set(titled, "description", doc_new_printf("Found by search: %s.", cause));
    for (guint i = 0; i < document->count; i++)
        if (doc_get(titled, document->items[i]->key) == NULL)
            doc_set(titled, document->items[i]->key, doc_copy(document->items[i]));
    return doc_to_yaml(titled);
}

// Replays the very text that will be saved.
static bool confirm(const Witness *witness, const char *name, const char *cause,
                    FindingRecord *finding) {
    g_autoptr(Doc) document = witness_document(witness);
    g_autofree char *text = titled_text(document, name, cause);
    g_autoptr(Scenario) scenario = scenario_parse(text, witness->scenario->path, NULL, NULL);
    g_auto(Diagnosis) diagnosis = {0};
    if (!witness_replays(witness, scenario, cause, &diagnosis))
        return false;
    finding->run = g_steal_pointer(&diagnosis.run);
    finding->violation = diagnosis.violation;
    return true;
}

static Witness *witness_of(const CaseSubject *subject, const Group *group, guint variant) {
    const Sighting *sighting = group->variants->pdata[variant];
    Witness *witness =
        witness_new(subject->runner, subject->plan.c, &sighting->example, sighting->symptom);
    if (witness == NULL)
        g_error("a schedule did not repeat its violation in a copy of the case");
    return witness;
}

// A smaller story may fail for another cause, and then the whole one has to do.
static Witness *smallest_witness(const CaseSubject *subject, const Group *group, const char *name,
                                 FindingRecord *finding) {
    Witness *witness = witness_of(subject, group, 0);
    witness_shrink(witness);
    if (confirm(witness, name, group->cause, finding))
        return witness;
    witness_free(witness);
    witness = witness_of(subject, group, 0);
    if (!confirm(witness, name, group->cause, finding))
        g_error("a finding did not repeat its violation as a scenario of its own");
    return witness;
}

static char *steps_text(const CaseSubject *subject, const Group *group, const Witness *smallest,
                        const char *name) {
    if (smallest->schedule.count == 0)
        return NULL;
    g_autoptr(Doc) document = steps_form(smallest, group->cause);
    for (guint i = 0; document == NULL && i < LESSER(group->variants->len, VARIANTS_TRIED_AS_STEPS);
         i++) {
        g_autoptr(Witness) witness = witness_of(subject, group, i);
        document = steps_form(witness, group->cause);
    }
    g_autofree char *steps_name = g_strconcat(name, "-steps", NULL);
    return document != NULL ? titled_text(document, steps_name, group->cause) : NULL;
}

static char *join_lines(GPtrArray *lines) {
    g_ptr_array_add(lines, NULL);
    return g_strjoinv("\n", (char **)lines->pdata);
}

static char *describe_deviations(const Witness *witness) {
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < witness->schedule.count; i++)
        g_ptr_array_add(
            lines, deviation_describe(witness_case(witness), &witness->schedule.deviations[i]));
    return join_lines(lines);
}

// Of the variants that are as short as the best one.
static char *describe_other_ways(const Group *group) {
    g_autoptr(GPtrArray) ways = g_ptr_array_new_with_free_func(g_free);
    const Schedule *best = &((const Sighting *)group->variants->pdata[0])->example;
    for (guint i = 0; i < group->variants->len && best->count == 1; i++) {
        const Schedule *example = &((const Sighting *)group->variants->pdata[i])->example;
        g_autofree char *way = example->count == 1 ? mechanism_describe(example->deviations) : NULL;
        if (way != NULL && !g_ptr_array_find_with_equal_func(ways, way, g_str_equal, NULL))
            g_ptr_array_add(ways, g_steal_pointer(&way));
    }
    if (ways->len > 0)
        g_ptr_array_remove_index(ways, 0);
    return join_lines(ways);
}

static const char *keep(SearchRecord *record, char *text) {
    const char *kept = search_record_intern(record, text);
    g_free(text);
    return kept;
}

static void add_finding(SearchRecord *record, const CaseSubject *subject, const Group *group,
                        GHashTable *known) {
    FindingRecord finding = {.check = search_record_intern(record, group->check),
                             .cause = search_record_intern(record, group->cause),
                             .status = known != NULL && g_hash_table_contains(known, group->cause)
                                           ? FINDING_KNOWN
                                       : group->allowed ? FINDING_EXPECTED
                                                        : FINDING_NEW,
                             .runs = group->runs,
                             .file = "",
                             .steps_file = ""};
    g_autofree char *name = finding_name(record, &finding);
    g_autoptr(Witness) witness = smallest_witness(subject, group, name, &finding);
    finding.needs_no_fault = !schedule_has_fault(&witness->subject.subject, &witness->schedule);
    for (guint i = 0; i < group->variants->len; i++)
        finding.needs_no_fault |= !((const Sighting *)group->variants->pdata[i])->has_fault;
    finding.deviations = keep(record, describe_deviations(witness));
    finding.also_by = keep(record, describe_other_ways(group));
    finding.steps_text = keep(record, steps_text(subject, group, witness, name));
    g_array_append_val(record->findings, finding);
}

void findings_add(SearchRecord *record, CaseSubject *subject, GArray *sightings,
                  GHashTable *known) {
    g_autoptr(GPtrArray) groups = group_by_cause(subject, sightings);
    for (guint i = 0; i < groups->len; i++)
        add_finding(record, subject, groups->pdata[i], known);
}
