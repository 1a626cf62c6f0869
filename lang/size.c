#include "lang/size.h"

#include <string.h>

#include "lang/actions.h"
#include "lang/cluster_keys.h"
#include "lang/demand.h"

// A round of periodic work is at least a timer, a reconcile and what it waits for.
enum { EVENTS_OF_ROUND = 4 };

// MCM looks at every machine this often, even if nothing changes.
#define MACHINE_PERIOD (10 * MINUTE)

typedef struct {
    double all, most;
    const char *greatest_source;
} Rounds;

static void add_rounds(Rounds *rounds, const char *source, double count) {
    rounds->all += count;
    if (count > rounds->most) {
        rounds->most = count;
        rounds->greatest_source = source;
    }
}

// The pods that one period of a demand makes or removes, and at least one for each point.
static double changes_of(const Demand *demand) {
    double changes = 0;
    for (size_t i = 1; i < demand->count; i++)
        changes += GREATER(1, ABS(demand->points[i].replicas - demand->points[i - 1].replicas));
    return changes;
}

// The size that the last `scale` step sets stays until the end.
static double machine_time_after_scaling(const Case *c) {
    const Step *last = NULL;
    for (size_t i = 0; i < c->step_count; i++)
        if (strcmp(c->steps[i].action->name, "scale") == 0 &&
            (last == NULL || c->steps[i].at.start >= last->at.start))
            last = &c->steps[i];
    return last != NULL ? (double)last->arguments->count * (double)(c->duration - last->at.start)
                        : 0;
}

static void check_rounds(Reader *reader, const Case *c) {
    static const Flag periods[] = {FLAG_ORPHAN_VMS_PERIOD, FLAG_API_CHECK_PERIOD,
                                   FLAG_OVERSHOOTING_PERIOD};
    double duration = (double)c->duration, machines = 0;
    bool has_mcm = false;
    Rounds rounds = {0};
    for (const PoolSpec *pool = c->spec.pools; pool < c->spec.pools + c->spec.pool_count; pool++) {
        has_mcm |= pool->manager == MANAGER_MCM;
        machines += pool->manager == MANAGER_MCM ? pool->replicas : 0;
    }
    add_rounds(&rounds, "the number of machines",
               GREATER(machines * duration, machine_time_after_scaling(c)) /
                   (double)MACHINE_PERIOD);
    for (size_t i = 0; has_mcm && i < COUNT_OF(periods); i++)
        add_rounds(&rounds, flag_info[periods[i]].name,
                   duration / (double)c->policy.flags[periods[i]]);
    for (const Demand *demand = c->demands; demand != NULL; demand = demand->next)
        if (demand->period != 0)
            add_rounds(&rounds, "a demand's 'repeat'",
                       changes_of(demand) * duration / (double)demand->period);
    if (rounds.all * EVENTS_OF_ROUND > MAX_EVENTS_OF_RUN)
        reader_fail(reader, doc_get(c->document, "duration")->place,
                    "periodic work alone would take this run past the limit of %d million events; "
                    "shorten 'duration', or change %s",
                    MAX_EVENTS_OF_RUN / 1000000, rounds.greatest_source);
}

// What a step that takes a size asks of all the pools or workloads that it names.
static int64_t size_asked(const Case *c, const Step *step) {
    const Target *target = &step->arguments->target;
    int64_t owners = 0;
    for (size_t i = 0; i < target->names.count; i++)
        owners +=
            target->names.items[i].owner == NAME_ANY ? owner_count(&c->spec, target->kind) : 1;
    // A pool's zones share its number out.
    return step->arguments->count * (target->kind == KIND_POOL ? 1 : owners);
}

static void check_growth(Reader *reader, const Case *c) {
    int64_t added = 0;
    for (size_t i = 0; i < c->step_count; i++) {
        const Step *step = &c->steps[i];
        Place place = step->arguments->target.place;
        if (strcmp(step->action->name, "scale-up") == 0 &&
            (added += size_asked(c, step)) > MAX_MACHINES)
            reader_fail(reader, place, "the steps add more machines together than the limit of %d",
                        MAX_MACHINES);
        if (strcmp(step->action->name, "scale-workload") == 0 && size_asked(c, step) > MAX_PODS)
            reader_fail(reader, place, "this asks for more pods together than the limit of %d",
                        MAX_PODS);
    }
}

void check_size(Reader *reader, const Case *c) {
    if (!reader_ok(reader))
        return;
    check_growth(reader, c);
    check_rounds(reader, c);
}
