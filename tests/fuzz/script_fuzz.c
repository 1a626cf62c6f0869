// libFuzzer's entry for policy scripts: any text either fails with a message or runs.
#include <stdint.h>

#include "lang/scenario.h"
#include "runner/run.h"

// Between them these come to every hook.
static const char stories[] =
    "duration: 25m\n"
    "pools: [{name: worker, replicas: 2, min: 1, max: 3, capacity: {cpu: 4}, healthTimeout: 1m,\n"
    "         autoPreserveFailedMachineMax: 1}]\n"
    "workloads: [{name: web, replicas: 2, volume: true, requests: {cpu: 1}}]\n"
    "cases:\n"
    "- {name: a, add-steps: [{at: 9s, rollout: worker}, {at: 10s, cloud-fault: {call: create,\n"
    "   error: Internal, for: 9s}}, {at: 2m, restart: {process: provider, down: 5s}},\n"
    "   {at: 9m, fail-node: worker-3, optional: true}, {at: 1m, orphan-vm: {pool: worker, name: "
    "x}}]}\n"
    "- {name: b, pools: [{name: worker, strategy: InPlaceUpdate, maxUnavailable: 1}],\n"
    "   add-steps: [{at: 9s, rollout: worker}]}\n"
    "- {name: c, autoscaler: {flags: {scale-down-unneeded-time: 1m, scale-down-delay-after-add: "
    "1m}},\n"
    "   add-steps: [{at: 9s, scale-workload: {name: web, replicas: 9}},\n"
    "               {at: 5m, scale-workload: {name: web, replicas: 1}}]}\n"
    "- {name: d, pools: [{name: infra, manager: mco, replicas: 2}], add-steps: [{at: 9s, rollout: "
    "infra}]}\n";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static Runner *runner;
    if (runner == NULL)
        runner = runner_new();
    g_autoptr(Doc) document = doc_parse(stories, "stories.yaml", NULL);
    g_autofree char *text = g_utf8_make_valid((const char *)data, (gssize)size);
    g_autoptr(Scenario) plain = scenario_from_document(document, "stories.yaml", NULL, NULL);
    assert(plain != NULL);
    Doc *scripts =
        doc_set(doc_set(document, "policy", doc_new(DOC_MAP)), "scripts", doc_new(DOC_LIST));
    Doc *script = doc_append(scripts, doc_new(DOC_MAP));
    doc_set(script, "file", doc_new_text("fuzz.lua"));
    doc_set(script, "text", doc_new_text(text));
    g_autoptr(Scenario) scenario = scenario_from_document(document, "stories.yaml", NULL, NULL);
    for (size_t i = 0; scenario != NULL && i < scenario->case_count; i++)
        if (runner_try(runner, &(RunPlan){.c = &scenario->cases[i]})->failure != NULL)
            break;
    return 0;
}
