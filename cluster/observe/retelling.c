#include "cluster/observe/retelling.h"

#include "cluster/import/import.h"
#include "cluster/import/steps.h"
#include "runner/run.h"

// After so many simulated events, the best so far will do.
enum { EVENTS_TO_SPEND = 20000000, MOST_STALLS_TRIED = 30 };

typedef struct {
    const Observation *observation;
    Runner *runner;
    uint64_t events;
} Teller;

static void clear(Retelling *retelling) {
    g_clear_pointer(&retelling->scenario, doc_free);
    g_clear_pointer(&retelling->run, run_record_free);
}

void retelling_free(Retelling *retelling) {
    clear(retelling);
    g_free(retelling);
}

// Takes the scenario. The run is NULL if that does not load.
static Retelling try_scenario(Teller *teller, Doc *scenario, GError **error) {
    Retelling retelling = {.scenario = scenario};
    g_autoptr(Scenario) loaded = scenario_from_document(scenario, "the history's scenario",
                                                        teller->observation->overrides, error);
    if (loaded == NULL)
        return retelling;
    retelling.run = runner_record(teller->runner, &(RunPlan){.c = &loaded->cases[0]}, KEEP_CHANGES);
    retelling.agreement = agreement_of(teller->observation->history, retelling.run);
    teller->events += retelling.run->events_simulated + retelling.run->changes->len;
    return retelling;
}

static bool keep_better(Retelling *best, Retelling other) {
    bool is_better = other.run != NULL &&
                     (best->run == NULL || agreement_is_better(&other.agreement, &best->agreement));
    clear(is_better ? best : &other);
    if (is_better)
        *best = other;
    return is_better;
}

// When the controller next changed anything; FOREVER if it did not.
static Time next_write(const RunRecord *record, Actor controller, Time after) {
    for (guint i = run_record_changes_until(record, after - 1); i < record->changes->len; i++) {
        const RecordedChange *change = &g_array_index(record->changes, RecordedChange, i);
        if (g_str_equal(change->actor, actor_info[controller].name) ||
            (controller == ACTOR_MACHINE &&
             g_str_equal(change->actor, actor_info[ACTOR_TERMINATION].name)))
            return change->time;
    }
    return FOREVER;
}

static Doc *with_pause(const Doc *scenario, Actor controller, Period period) {
    enum { GRAIN = 100 };
    Doc *copy = doc_copy(scenario), *steps = doc_get(copy, "steps"),
        *pause = with_text(NULL, "controller", actor_info[controller].name);
    doc_set(doc_insert(steps, 0, with_duration(NULL, "at", period.from)), "pause",
            with_duration(pause, "for", (period.to - period.from) / GRAIN * GRAIN));
    steps_sort(steps);
    return copy;
}

static void try_stalls(Teller *teller, Retelling *best) {
    static const Actor controllers[] = {ACTOR_MACHINEDEPLOYMENT, ACTOR_MACHINESET, ACTOR_MACHINE,
                                        ACTOR_DRAIN};
    const RunRecord *history = teller->observation->history;
    int tried = 0;
    FOR_EACH_ITEM (step, field_at(teller->observation->sketch->scenario, "steps")) {
        Time time = step_time(step);
        for (size_t i = 0; i < COUNT_OF(controllers); i++) {
            Time real = next_write(history, controllers[i], time),
                 simulated = next_write(best->run, controllers[i], time);
            if (simulated > time + HARMLESS_DELAY || real == FOREVER || real < simulated + SECOND)
                continue;
            if (++tried > MOST_STALLS_TRIED || teller->events > EVENTS_TO_SPEND)
                return;
            keep_better(
                best, try_scenario(teller,
                                   with_pause(best->scenario, controllers[i], (Period){time, real}),
                                   NULL));
        }
    }
}

// Keeps the keys in the order in which people write them.
static Doc *in_order(const Doc *scenario) {
    static const char *const keys[] = {"name",     "description", "duration", "defaults",
                                       "policy",   "flags",       "world",    "checks",
                                       "violates", "may-violate"};
    Doc *ordered = doc_new(DOC_MAP);
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        copy_field(ordered, keys[i], doc_get(scenario, keys[i]));
    doc_merge(ordered, scenario);
    return ordered;
}

static void try_profile(Teller *teller, Retelling *best, Profile profile, GError **error) {
    Doc *scenario = doc_copy(teller->observation->sketch->scenario);
    if (profile != PROFILE_NEVER)
        with_text(ensure_map(scenario, "policy"), component_names[profile_info[profile].component],
                  profile_info[profile].name);
    Retelling retelling = try_scenario(teller, scenario, error);
    if (retelling.run != NULL)
        try_stalls(teller, &retelling);
    keep_better(best, retelling);
}

static bool is_release(Profile profile, Component component) {
    return profile_info[profile].component == component &&
           !g_str_has_prefix(profile_info[profile].name, "hardened");
}

Retelling *retell(const Observation *observation, GError **error) {
    g_autoptr(Runner) runner = runner_new();
    g_autoptr(Retelling) best = g_new0(Retelling, 1);
    Teller teller = {observation, runner, 0};
    const ClusterSpec *spec = &observation->sketch->loaded->cases[0].spec;
    Component component =
        cluster_spec_has_manager(spec, MANAGER_MCM) ? COMPONENT_MCM : COMPONENT_MCO;
    bool is_known = doc_get(doc_get(observation->sketch->scenario, "policy"),
                            component_names[component]) != NULL;
    Profile usual = policy_default().profiles[component];
    try_profile(&teller, best, is_known ? PROFILE_NEVER : usual, error);
    if (best->run == NULL)
        return NULL;
    // Of those that do equally well, the newest is likeliest.
    for (Profile profile = PROFILE_COUNT;
         !is_known && profile-- > 0 && teller.events < EVENTS_TO_SPEND;)
        if (profile != usual && is_release(profile, component))
            try_profile(&teller, best, profile, NULL);
    return g_steal_pointer(&best);
}

bool retelling_consider(Retelling *retelling, const Observation *observation, const Doc *scenario) {
    g_autoptr(Runner) runner = runner_new();
    return keep_better(retelling,
                       try_scenario(&(Teller){observation, runner, 0}, doc_copy(scenario), NULL));
}

static void list_check(Doc *scenario, const char *key, const char *check) {
    Doc *list = doc_get(scenario, key);
    doc_append(list != NULL ? list : doc_set(scenario, key, doc_new(DOC_LIST)),
               doc_new_text(check));
}

// Where the model has parted from the cluster, a step may find nothing to act on.
static void excuse_idle_steps(Runner *runner, const Case *c, Doc *scenario) {
    for (const Vacuity *vacuity = runner_try(runner, &(RunPlan){.c = c})->vacuities;
         vacuity != NULL; vacuity = vacuity->next) {
        bool is_initial =
            vacuity->step >= c->initial && vacuity->step < c->initial + c->initial_count;
        if (vacuity->step != NULL && !is_initial)
            with_text(doc_get(scenario, "steps")->items[vacuity->step - c->steps], "optional",
                      "true");
    }
}

char *retelling_finish(Retelling *retelling, const Observation *observation, const char *path,
                       GError **error) {
    const RunRecord *history = observation->history;
    Sketch *sketch = observation->sketch;
    g_autoptr(Runner) runner = runner_new();
    g_autoptr(Scenario) plain =
        scenario_from_document(retelling->scenario, path, observation->overrides, error);
    if (plain == NULL)
        return NULL;
    g_autoptr(Doc) scenario = doc_copy(plain->cases[0].document); // with the overrides
    excuse_idle_steps(runner, &plain->cases[0], scenario);
    with_duration(scenario, "duration", (retelling->agreement.end / SECOND + 1) * SECOND);
    doc_remove(scenario, "violates");
    doc_remove(scenario, "may-violate");
    for (Check check = 0; check < CHECK_COUNT; check++) {
        const char *name = check_info[check].name;
        bool is_real = record_violates(history, name),
             is_simulated = record_violates(retelling->run, name);
        if (is_simulated && (is_real || record_leaves_unjudged(history, name)))
            list_check(scenario, is_real ? "violates" : "may-violate", name);
        sketch_omit(sketch, is_real && !is_simulated, "Whatever made the cluster violate %s", name);
    }
    if (!has_field(sketch->scenario, "policy"))
        sketch_explain(sketch, "policy",
                       "The version that tells the history best; others may do as well.");
    doc_free(sketch->scenario);
    sketch->scenario = in_order(scenario);
    g_autofree char *text = import_text(sketch);
    g_autoptr(Scenario) written = scenario_parse(text, path, NULL, error);
    if (written == NULL)
        return NULL;
    run_record_free(retelling->run);
    retelling->run = runner_record(runner, &(RunPlan){.c = &written->cases[0]}, KEEP_CHANGES);
    retelling->agreement = agreement_of(history, retelling->run);
    return g_steal_pointer(&text);
}
