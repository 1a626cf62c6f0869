// Holds the model to what the real controllers did. Each data/NAME.yaml has a NAME.recorded.json:
// {"variants": [{"changes": [[time_ms, kind, name, field, value], ...]}, ...]}. Go's scheduling
// varies, so a run has to agree with one of the variants.
#include <string.h>

#include "runner/run.h"
#include "tests/recordings/history.h"
#include "tests/test.h"

#define DATA SOURCE_DIR "/tests/recordings/data"

// Borrows the document's texts.
static GArray *changes_in(const Doc *rows) {
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(RecordedChange));
    for (guint i = 0; i < rows->count; i++) {
        Doc **row = rows->items[i]->items;
        RecordedChange change = {.time = g_ascii_strtoll(row[0]->text, NULL, 10),
                                 .kind = row[1]->text,
                                 .name = row[2]->text,
                                 .field = row[3]->text,
                                 .value = row[4]->text};
        g_array_append_val(changes, change);
    }
    return changes;
}

static Agreement best_agreement(Runner *runner, const char *name) {
    g_autofree char *path = g_strdup_printf(DATA "/%s.yaml", name);
    g_autofree char *recording_path = g_strdup_printf(DATA "/%s.recorded.json", name);
    g_autoptr(GError) error = NULL;
    g_autoptr(Scenario) scenario = scenario_load(path, NULL, &error);
    g_autoptr(Doc) recording = scenario != NULL ? doc_load(recording_path, &error) : NULL;
    if (recording == NULL) {
        CHECK_TEXT(error->message, "");
        return AGREES_IN_NOTHING;
    }
    g_autoptr(RunRecord) run =
        runner_record(runner, &(RunPlan){.c = scenario->cases}, KEEP_CHANGES);
    const Doc *variants = doc_get(recording, "variants");
    Agreement best = AGREES_IN_NOTHING;
    for (guint i = 0; i < variants->count; i++) {
        g_autoptr(GArray) real = changes_in(doc_get(variants->items[i], "changes"));
        Agreement agreement = changes_agree(run->changes, real);
        best = MAX(best, agreement);
    }
    return best;
}

TEST(every_recording_agrees_in_outcome_story_and_timing) {
    static const char *const first_difference[] = {"outcome", "story", "timing"};
    g_autoptr(Runner) runner = runner_new();
    g_autoptr(GDir) folder = g_dir_open(DATA, 0, NULL);
    g_autoptr(GString) differences = g_string_new(NULL);
    int count = 0;
    for (const char *file; (file = g_dir_read_name(folder)) != NULL;) {
        if (!g_str_has_suffix(file, ".yaml"))
            continue;
        g_autofree char *name = g_strndup(file, strlen(file) - strlen(".yaml"));
        Agreement agreement = best_agreement(runner, name);
        if (agreement < AGREES_IN_TIMING)
            g_string_append_printf(differences, "%s differs in %s; ", name,
                                   first_difference[agreement]);
        count++;
    }
    CHECK_TEXT(differences->str, "");
    CU_ASSERT(count >= 40);
}

static Agreement agreement_with_a_cordon(const char *rows) {
    g_autoptr(Doc) real =
        doc_parse("[[0, node, n-1, exists, true], [60000, node, n-1, unschedulable, true],"
                  " [90000, machine, n-2, exists, true]]",
                  "real", NULL);
    g_autofree char *text = g_strdup_printf("[[0, node, n-1, exists, true], %s]", rows);
    g_autoptr(Doc) other = doc_parse(text, "other", NULL);
    g_autoptr(GArray) real_changes = changes_in(real), other_changes = changes_in(other);
    return changes_agree(other_changes, real_changes);
}

#define CORDON(time, value) "[" #time ", node, n-1, unschedulable, " #value "], "
#define BIRTH(name) "[90000, machine, " name ", exists, true]"

TEST(the_comparison_tells_the_levels_apart) {
    CHECK_INT(agreement_with_a_cordon(CORDON(75000, true) BIRTH("n-3")), AGREES_IN_TIMING);
    CHECK_INT(agreement_with_a_cordon(CORDON(1000, true) CORDON(2999, false) CORDON(60000, true)
                                          BIRTH("n-2")),
              AGREES_IN_TIMING);
    CHECK_INT(agreement_with_a_cordon(CORDON(75001, true) BIRTH("n-2")), AGREES_IN_STORY);
    CHECK_INT(agreement_with_a_cordon(CORDON(1000, true) CORDON(3000, false) CORDON(60000, true)
                                          BIRTH("n-2")),
              AGREES_IN_OUTCOME);
    CHECK_INT(agreement_with_a_cordon(BIRTH("n-2")), AGREES_IN_NOTHING);
    CHECK_INT(agreement_with_a_cordon(CORDON(60000, true) BIRTH("m-2")), AGREES_IN_NOTHING);
}
