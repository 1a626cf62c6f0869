#include "tests/model/kube/rig.h"

static KubeRig *kube_rig_of(Process *process) {
    return CONTAINER_OF(process, KubeRig, process);
}

static void start(Process *process) {
    KubeRig *rig = kube_rig_of(process);
    rig->limiter = rate_limiter(10, 2);
    process->limiter_for[KIND_NODE] = &rig->limiter;
    queue_init(&rig->queue, process,
               (QueueOptions){.actor = ACTOR_MACHINESET,
                              .kind = KIND_MACHINE,
                              .reconcile = rig->reconcile,
                              .workers = 2,
                              .max_retries = 3});
}

static void handle(Process *process, const Object *before, const Object *after) {
    queue_add(&kube_rig_of(process)->queue, (after != NULL ? after : before)->name);
}

KubeRig *kube_rig_new(Reconcile reconcile, const Schedule *schedule) {
    static const Program program = {
        .id = PROCESS_MCM, .watched = KIND_BIT(KIND_MACHINE), .start = start, .handle = handle};
    KubeRig *rig = g_new0(KubeRig, 1);
    Sim *sim = sim_new();
    sim_reset(sim, (SimOptions){.schedule = schedule});
    rig->spec = cluster_spec_default();
    world_spec_set_production(&rig->spec.world, false);
    rig->policy = policy_default();
    rig->reconcile = reconcile;
    rig->log = g_string_new("");
    api_init(&rig->api, sim, &rig->spec);
    process_launch(&rig->process, &rig->api, &rig->policy, &program);
    return rig;
}

void kube_rig_free(KubeRig *rig) {
    sim_free(rig->api.sim);
    g_string_free(rig->log, TRUE);
    g_free(rig);
}

void kube_rig_log(Process *process, const char *what) {
    g_string_append_printf(kube_rig_of(process)->log, "%s@%d ", what, (int)process_now(process));
}

void kube_rig_put(KubeRig *rig, Time time, uint32_t number, int32_t priority) {
    sim_run(rig->api.sim, time);
    const Machine *stored = store_machine(&rig->api.truth, (Name){0, number});
    Machine machine =
        stored != NULL
            ? *stored
            : (Machine){.meta = {.name = {0, number}, .kind = KIND_MACHINE, .finalizer = true}};
    machine.annotations.priority = priority;
    api_put(&rig->api, ACTOR_USER, &machine.meta);
}
