#include "analysis/search/known.h"

#include "lang/library.h"

typedef struct {
    Cause cause;
    const char *path, *scenario;
    Profile profiles[COMPONENT_COUNT];
    Doc *document; // of the case
} KnownCause;

struct KnownCauses {
    GArray *given, *of_library; // of KnownCause
    bool library_read[CHECK_COUNT];
    GStringChunk *strings;
};

static void clear_entry(gpointer entry) {
    doc_free(((KnownCause *)entry)->document);
}

static GArray *entries_new(void) {
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(KnownCause));
    g_array_set_clear_func(entries, clear_entry);
    return entries;
}

KnownCauses *known_causes_new(void) {
    enum { STRING_CHUNK_BYTES = 1024 };
    KnownCauses *known = g_new(KnownCauses, 1);
    *known = (KnownCauses){.given = entries_new(),
                           .of_library = entries_new(),
                           .strings = g_string_chunk_new(STRING_CHUNK_BYTES)};
    return known;
}

void known_causes_free(KnownCauses *known) {
    g_array_unref(known->given);
    g_array_unref(known->of_library);
    g_string_chunk_free(known->strings);
    g_free(known);
}

// `first` is the index of the case's first entry.
static void learn(KnownCauses *known, GArray *list, guint first, const Case *c, const char *path,
                  Cause cause) {
    for (guint i = first; i < list->len; i++)
        if (g_array_index(list, KnownCause, i).cause == cause)
            return;
    KnownCause entry = {.cause = cause,
                        .path = g_string_chunk_insert_const(known->strings, path),
                        .scenario = g_string_chunk_insert_const(known->strings, c->scenario->name),
                        .document = doc_copy(c->document)};
    memcpy(entry.profiles, c->policy.profiles, sizeof entry.profiles);
    g_array_append_val(list, entry);
}

void known_causes_add(KnownCauses *known, Runner *runner, const Scenario *scenario) {
    for (const Case *c = scenario->cases; c < scenario->cases + scenario->case_count; c++) {
        const Trial *trial = runner_try(runner, &(RunPlan){.c = c});
        guint first = known->given->len;
        for (size_t i = 0; i < trial->violation_count; i++)
            learn(known, known->given, first, c, scenario->path,
                  violation_cause(c, &trial->violations[i]));
        if (trial->status != SIM_OK)
            learn(known, known->given, first, c, scenario->path, CAUSE_ABORTED);
    }
}

static bool shows_defect(const KnownCause *entry, const CaseSubject *subject, const Cures *cures) {
    g_autoptr(Draft) draft =
        cures->tried ? draft_open(subject, entry->document, entry->cause) : NULL;
    if (draft == NULL)
        return !cures->tried;
    draft->subject->subject.deadline_us = 0;
    draft->schedule = draft_case(draft)->schedule;
    draft_date(draft);
    return draft->reason != REASON_COUNT && cures_fit(cures, draft);
}

const char *known_causes_find(const KnownCauses *known, const CaseSubject *subject,
                              const CauseInfo *info, const Cures *cures) {
    const Case *c = subject->plan.c;
    g_autofree char *stem = finding_name_stem(c, info->check);
    // Like an expectation, a run that does not finish says nothing about another scenario's.
    bool is_own = info->of_expectation || info->cause == CAUSE_ABORTED;
    for (guint i = 0; i < known->given->len; i++) {
        const KnownCause *entry = &g_array_index(known->given, KnownCause, i);
        if (entry->cause == info->cause &&
            (!is_own || g_str_equal(entry->scenario, c->scenario->name) ||
             g_str_has_prefix(entry->scenario, stem)) &&
            shows_defect(entry, subject, cures))
            return entry->path;
    }
    return NULL;
}

static void read_library_file(KnownCauses *known, Runner *runner, const LibraryFile *file,
                              Check check) {
    g_autofree char *path = g_strconcat(LIBRARY_PREFIX, file->path, NULL);
    g_autoptr(Scenario) scenario = scenario_parse((const char *)file->text, path, NULL, NULL);
    for (size_t i = 0; scenario != NULL && i < scenario->case_count; i++) {
        const Case *c = &scenario->cases[i];
        if (c->tolerances[check] != MUST_BE_VIOLATED)
            continue;
        const Trial *trial = runner_try(runner, &(RunPlan){.c = c});
        guint first = known->of_library->len;
        for (size_t j = 0; j < trial->violation_count; j++)
            if (trial->violations[j].check == check)
                learn(known, known->of_library, first, c, file->path,
                      violation_cause(c, &trial->violations[j]));
    }
}

void known_causes_in_library(KnownCauses *known, const CaseSubject *subject, Finding *finding) {
    const Case *c = subject->plan.c;
    const CauseInfo *info = &finding->info;
    GPtrArray *paths = finding->library;
    Check check = (Check)FIND_ROW(info->check, check_info, CHECK_COUNT);
    if (check == CHECK_COUNT)
        return;
    for (const LibraryFile *file = library_files; !known->library_read[check] && file->path != NULL;
         file++)
        if (strstr((const char *)file->text, info->check) != NULL)
            read_library_file(known, subject->runner, file, check);
    known->library_read[check] = true;
    for (guint i = 0; i < known->of_library->len; i++) {
        const KnownCause *entry = &g_array_index(known->of_library, KnownCause, i);
        bool applies = entry->cause == info->cause && !g_ptr_array_find(paths, entry->path, NULL);
        for (Component component = 0; component < COMPONENT_COUNT; component++)
            applies &= entry->profiles[component] >= c->policy.profiles[component];
        if (applies && shows_defect(entry, subject, &finding->cures))
            g_ptr_array_add(paths, (char *)entry->path);
    }
}
