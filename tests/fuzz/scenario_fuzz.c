// A libFuzzer target: whatever the bytes, they are refused with a message, or they load, print,
// load again and run. tests/fuzz/run builds and starts it.
#include "runner/run.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t length, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_length, const uint8_t *second,
                                 size_t second_length, uint8_t *out, size_t room, unsigned seed);

static bool is_quick(const Case *c) {
    int64_t objects = 0;
    for (uint32_t i = 0; i < c->spec.pool_count; i++)
        objects += c->spec.pools[i].replicas;
    for (uint32_t i = 0; i < c->spec.workload_count; i++)
        objects += c->spec.workloads[i].replicas;
    return objects < 100 && c->duration <= 2 * HOUR;
}

// A step can still ask for a huge cluster, and a flag for a busy one.
typedef struct {
    Observer observer;
    Sim *sim;
} Brake;

static void brake(Observer *observer, const Change *change) {
    Sim *sim = CONTAINER_OF(observer, Brake, observer)->sim;
    sim->max_events = LESSER(sim->max_events, 5000);
    sim->next_audit = LESSER(sim->next_audit, sim->max_events);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    static Runner *runner;
    g_autofree char *text = g_strndup((const char *)bytes, length);
    g_autoptr(GError) error = NULL;
    g_autoptr(Overrides) overrides = overrides_new();
    overrides_add_policy_text(overrides, text, "policy.yaml", NULL);
    g_autoptr(Scenario) scenario = scenario_parse(text, "fuzz/scenario.yaml", NULL, &error);
    g_assert((scenario == NULL) == (error != NULL));
    if (scenario == NULL)
        return 0;
    const Case *c = &scenario->cases[scenario->case_count - 1];
    g_autofree char *printed = doc_to_yaml(c->document);
    g_autoptr(Scenario) again = scenario_parse(printed, "printed.yaml", NULL, &error);
    g_assert_no_error(error);
    g_assert_nonnull(again);
    if (runner == NULL)
        runner = runner_new();
    Brake limit = {{.kinds = ALL_KINDS, .changed = brake}, runner_sim(runner)};
    if (is_quick(c))
        run_record_free(
            runner_record(runner, &(RunPlan){.c = c, .observer = &limit.observer}, KEEP_TRACE));
    return 0;
}

// Changed bytes seldom leave a scenario valid, so most mutations are of the tree.

static Doc *parse(const uint8_t *bytes, size_t length) {
    g_autofree char *text = g_strndup((const char *)bytes, length);
    g_autoptr(Doc) doc = doc_parse(text, "fuzz", NULL);
    return doc != NULL && doc->type == DOC_MAP && doc->count > 0 ? g_steal_pointer(&doc) : NULL;
}

static size_t print(const Doc *doc, uint8_t *out, size_t room) {
    g_autofree char *text = doc_to_yaml(doc);
    return MIN(g_strlcpy((char *)out, text, room), room - 1);
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t length, size_t room, unsigned seed) {
    static const char *const values[] = {
        "null", "[]",    "{}",   "'*'", "$name",  "0",        "1",        "7",    "0s", "1ms",
        "61s",  "3650d", "100%", "''",  "worker", "worker-1", "worker-*", "true", "mco"};
    Rng rng = {seed};
    g_autoptr(Doc) doc = parse(bytes, length);
    if (doc == NULL || rng_below(&rng, 4) == 0)
        return LLVMFuzzerMutate(bytes, length, room);
    Doc *parent = doc;
    guint index = 0;
    while (parent->items[index = (guint)rng_below(&rng, parent->count)]->count > 0 &&
           rng_below(&rng, 8) > 0)
        parent = parent->items[index];
    const Doc *child = parent->items[index];
    char text[64] = "";
    size_t size = MIN(g_strlcpy(text, child->text, sizeof text), sizeof text - 1);
    if (parent->type == DOC_LIST || rng_below(&rng, 8) == 0) {
        doc_remove_at(parent, index);
    } else if (size == 0 || rng_below(&rng, 2) == 0) {
        doc_set(parent, child->key,
                doc_parse(values[rng_below(&rng, COUNT_OF(values))], "fuzz", NULL));
    } else {
        text[LLVMFuzzerMutate((uint8_t *)text, size, sizeof text - 1)] = '\0';
        doc_set(parent, child->key, doc_new_text(text));
    }
    return print(doc, bytes, room);
}

// Gives the first scenario one of the second's keys, or one item of such a list.
size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_length, const uint8_t *second,
                                 size_t second_length, uint8_t *out, size_t room, unsigned seed) {
    Rng rng = {seed};
    g_autoptr(Doc) doc = parse(first, first_length);
    g_autoptr(Doc) donor = parse(second, second_length);
    if (doc == NULL || donor == NULL)
        return 0;
    const Doc *gift = donor->items[rng_below(&rng, donor->count)];
    Doc *own = doc_get(doc, gift->key);
    if (own != NULL && own->type == DOC_LIST && gift->type == DOC_LIST && gift->count > 0)
        doc_append(own, doc_copy(gift->items[rng_below(&rng, gift->count)]));
    else
        doc_set(doc, gift->key, doc_copy(gift));
    return print(doc, out, room);
}
