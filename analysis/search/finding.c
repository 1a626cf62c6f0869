#include "analysis/search/finding.h"

#include "analysis/search/steps_form.h"
#include "lang/policy_text.h"

enum { ROUTES_TRIED_AS_STEPS = 6, MAX_SLUG_LENGTH = 60, DIGEST_LENGTH = 6 };

CauseInfo cause_info(CaseSubject *subject, const Schedule *schedule, Cause cause) {
    const Violation *violation = case_subject_violation(subject, schedule, cause);
    const Case *c = subject->last_case;
    bool of_check = violation != NULL && violation_is_of_check(violation);
    return (CauseInfo){
        .cause = cause,
        .name = cause_name(c, violation),
        .check = g_strdup(violation != NULL ? violation_name(c, violation) : ABORTED_CHECK),
        .reason = of_check ? violation_reason(violation) : "",
        .function = of_check && check_has_culprit(violation->check)
                        ? g_strconcat("", violation->function, NULL)
                        : NULL,
        .of_expectation = violation != NULL && !of_check,
        .allowed = violation != NULL && violation->allowed,
        .harm = of_check ? reason_info[violation->reason].harm : HARM_STUCK};
}

void cause_info_clear(CauseInfo *info) {
    g_free(info->name);
    g_free(info->check);
    g_free(info->function);
}

// Lower is milder: few deviations, then none that is a fault, then the sorts that real clusters
// have most often and that a step can stand for, then small ones.
static uint64_t severity(const Schedule *schedule, bool has_fault) {
    uint64_t rarity = 0, amounts = 0;
    for (size_t i = 0; i < schedule->count; i++) {
        const Deviation *deviation = &schedule->deviations[i];
        if (deviation->kind == DEVIATION_INVENTED) {
            rarity += move_of(deviation)->undo != NULL ? 3 : 1;
            continue;
        }
        rarity += !deviation_is_lateness(deviation) ? 2 : deviation->site.verb < VERB_WATCH;
        amounts += (uint64_t)deviation->amount;
    }
    return (uint64_t)schedule->count << 56 | (uint64_t)has_fault << 55 | rarity << 48 | amounts;
}

static gint milder_first(gconstpointer first, gconstpointer second) {
    const Route *a = first, *b = second;
    uint64_t x = severity(&a->schedule, a->has_fault), y = severity(&b->schedule, b->has_fault);
    return (x > y) - (x < y);
}

void routes_sort(GArray *routes) {
    g_array_sort(routes, milder_first);
}

gint findings_compare(gconstpointer first, gconstpointer second) {
    const Finding *a = *(Finding *const *)first, *b = *(Finding *const *)second;
    const uint64_t keys[][2] = {
        {b->info.harm, a->info.harm},
        {finding_needs_fault(a), finding_needs_fault(b)},
        {severity(&a->draft->schedule, false), severity(&b->draft->schedule, false)}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    int order = strcmp(a->info.name, b->info.name);
    return order != 0 ? order : (int)a->fix - (int)b->fix;
}

static void append_slug(GString *out, const char *text, size_t length) {
    size_t limit = out->len + MAX_SLUG_LENGTH;
    for (size_t i = 0; i < length && out->len < limit; i++)
        if (g_ascii_isalnum(text[i]))
            g_string_append_c(out, text[i]);
        else if (out->len > 0 && out->str[out->len - 1] != '-')
            g_string_append_c(out, '-');
    if (out->len > 0 && out->str[out->len - 1] != '-')
        g_string_append_c(out, '-');
}

char *finding_name_stem(const Case *c, const char *check) {
    GString *stem = g_string_new(NULL);
    append_slug(stem, c->scenario->name, strlen(c->scenario->name));
    append_slug(stem, c->name, strlen(c->name));
    append_slug(stem, check, strcspn(check, "#"));
    return g_string_free(stem, FALSE);
}

static char *name_finding(const Case *c, const Finding *finding) {
    const CauseInfo *info = &finding->info;
    g_autofree char *stem = finding_name_stem(c, info->check);
    g_autofree char *profiles = policy_summary(c);
    g_autofree char *identity = g_strjoin("\n", c->scenario->name, c->name, profiles, info->name,
                                          finding_fix_name(finding), NULL);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity, -1);
    return g_strdup_printf("%s%.*s", stem, DIGEST_LENGTH, digest);
}

// Gives the document the finding's name and description, ahead of everything else.
static char *titled_text(const Doc *document, const Finding *finding, const char *ending) {
    g_autoptr(Doc) titled = doc_new(DOC_MAP);
    doc_set(titled, "name", doc_new_printf("%s%s", finding->name, ending));
    doc_set(titled, "description", doc_new_printf("Found by search: %s.", finding->info.name));
    for (guint i = 0; i < document->count; i++)
        if (doc_get(titled, document->items[i]->key) == NULL)
            doc_set(titled, document->items[i]->key, doc_copy(document->items[i]));
    return doc_to_yaml(titled);
}

// Replays the very text that will be saved.
static void confirm(Finding *finding) {
    const Draft *draft = finding->draft;
    g_autoptr(Doc) document = draft_document(draft);
    g_autofree char *text = titled_text(document, finding, "");
    g_autoptr(GError) error = NULL;
    g_autoptr(Scenario) scenario = scenario_parse(text, draft->scenario->path, NULL, &error);
    g_assert_no_error(error);
    finding->run = cause_record(draft->subject->runner, &(RunPlan){.c = scenario->cases},
                                draft->cause, KEEP_TRACE, &finding->violation);
}

static const Schedule *schedule_of_route(const Finding *finding, guint index) {
    return &g_array_index(finding->routes, Route, index).schedule;
}

static char *steps_text(const CaseSubject *subject, const Finding *finding) {
    const Schedule *schedule = &finding->draft->schedule;
    if ((size_t)__builtin_popcount(schedule_select(schedule, DEVIATION_INVENTED)) ==
        schedule->count)
        return NULL;
    g_autoptr(Doc) document = steps_form(finding->draft);
    for (guint i = 0; document == NULL && i < LESSER(finding->routes->len, ROUTES_TRIED_AS_STEPS) &&
                      !subject_is_out_of_time(&subject->subject);
         i++) {
        g_autoptr(Draft) draft =
            draft_new(subject, schedule_of_route(finding, i), finding->info.cause);
        document = steps_form(draft);
    }
    return document != NULL ? titled_text(document, finding, "-steps") : NULL;
}

Finding *finding_of_draft(CaseSubject *subject, Draft *draft, GArray *routes, const Cures *cures,
                          Switch fix) {
    Finding *finding = g_new(Finding, 1);
    *finding = (Finding){.routes = routes,
                         .library = g_ptr_array_new(),
                         .draft = draft,
                         .cures = *cures,
                         .fix = fix};
    finding->info = cause_info(subject, schedule_of_route(finding, 0), draft->cause);
    finding->status = finding->info.allowed ? FINDING_EXPECTED : FINDING_NEW;
    finding->name = name_finding(subject->plan.c, finding);
    confirm(finding);
    finding->steps_text = steps_text(subject, finding);
    return finding;
}

Finding *finding_new(CaseSubject *subject, Cause cause, const Schedule *schedule) {
    Route route = route_of(&subject->subject, schedule);
    GArray *routes = g_array_append_val(g_array_new(FALSE, FALSE, sizeof(Route)), route);
    Draft *draft = draft_new(subject, schedule, cause);
    draft_shrink(draft);
    return finding_of_draft(subject, draft, routes, &(Cures){.tried = false}, ALL_CURES);
}

void finding_free(Finding *finding) {
    cause_info_clear(&finding->info);
    g_array_unref(finding->routes);
    g_ptr_array_unref(finding->library);
    g_free(finding->name);
    draft_free(finding->draft);
    run_record_free(finding->run);
    g_free(finding->steps_text);
    g_free(finding);
}
