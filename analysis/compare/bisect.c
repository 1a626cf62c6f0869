#include "analysis/compare/bisect.h"

static bool suffices(const Differences *differences, const bool *chosen, Question *question) {
    g_autoptr(Scenario) scenario = differences_apply(differences, chosen);
    return scenario != NULL && question->is_like_new(question, scenario->cases);
}

static bool find_singles(const Differences *differences, Question *question, bool *found) {
    g_autofree bool *chosen = g_new0(bool, differences->list->len);
    bool any = false;
    for (guint i = 0; i < differences->list->len; i++) {
        chosen[i] = true;
        found[i] = suffices(differences, chosen, question);
        chosen[i] = false;
        any |= found[i];
    }
    return any;
}

// One difference may be needed only to make up for another, so a pass that drops any is repeated.
static void find_set(const Differences *differences, Question *question, bool *needed) {
    for (guint i = 0; i < differences->list->len; i++)
        needed[i] = true;
    for (bool dropped = true; dropped;) {
        dropped = false;
        for (guint i = 0; i < differences->list->len; i++) {
            if (!needed[i])
                continue;
            needed[i] = false;
            needed[i] = !suffices(differences, needed, question);
            dropped |= !needed[i];
        }
    }
}

Culprits bisect(ComparisonRecord *comparison, const Differences *differences, Question *question) {
    guint count = differences->list->len;
    g_autofree bool *responsible = g_new0(bool, count + 1);
    bool together = false;
    if (count == 1) {
        responsible[0] = true;
    } else if (!find_singles(differences, question, responsible)) {
        together = true;
        find_set(differences, question, responsible);
    }
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < count; i++) {
        g_autofree char *name =
            difference_describe(&g_array_index(differences->list, Difference, i));
        if (responsible[i])
            g_string_append_printf(names, "%s%s", names->len > 0 ? "\n" : "", name);
    }
    return (Culprits){comparison_printf(comparison, "%s", names->str), together};
}
