#include "analysis/search/inventor.h"

#include "analysis/search/story.h"
#include "sim/search/survey.h"

enum {
    TRIES = 32,           // at drawing something that has to meet a condition
    RECENT_TARGETS = 256, // among which a busy machine is sought
    OPTION_VALUES = 1 << 16,
};
#define FIRST_TIME MINUTE // controllers have settled by then

typedef struct {
    Inventor inventor;
    const Case *c;
    size_t count;
    uint16_t allowed[]; // indexes of moves
} CaseInventor;

// What one invention is drawn from.
typedef struct {
    const CaseInventor *inventor;
    const Survey *survey;
    const Schedule *schedule;
    Rng *rng;
} Drawing;

static bool chance(Rng *rng, uint64_t one_in) {
    return rng_below(rng, one_in) == 0;
}

static bool pool_suits(const PoolSpec *pool, unsigned needs) {
    return ((needs & NEEDS_MCM) == 0 || pool->manager == MANAGER_MCM) &&
           ((needs & NEEDS_MCO) == 0 || pool->manager == MANAGER_MCO) &&
           ((needs & NEEDS_ZONE) == 0 || pool->node.zone != NO_ZONE) &&
           ((needs & NEEDS_ABSENT) == 0 || pool->absent) &&
           ((needs & NEEDS_MANUAL) == 0 || pool->strategy == STRATEGY_IN_PLACE_MANUAL);
}

// A setting leaves alone what the scenario has chosen.
static bool is_open(const Case *c, const Deviation *invention) {
    const Doc *place = setting_place(c->document, invention);
    g_autoptr(Doc) parts = invention_document(c, invention);
    for (guint i = 0; i < parts->items[0]->count; i++)
        if (doc_get(place, parts->items[0]->items[i]->key) != NULL)
            return false;
    const Doc *manager = doc_get(place, "manager");
    bool of_mco = manager != NULL && g_str_equal(manager->text, "mco");
    return move_of(invention)->object != SETS_POOL ||
           (move_of(invention)->needs & (of_mco ? NEEDS_MCM : NEEDS_MCO)) == 0;
}

static uint32_t count_owners(const Case *c, const Move *move) {
    switch (move->object) {
    case ON_WORKLOAD:
        return c->spec.workload_count;
    case SETS_POOL:
        return doc_length(doc_get(c->document, "pools"));
    case SETS_WORKLOAD:
        return doc_length(doc_get(c->document, "workloads"));
    case SETS_SCENARIO:
        return 1;
    default:
        return c->spec.pool_count;
    }
}

static bool owner_suits(const Case *c, const Deviation *invention) {
    const Move *move = move_of(invention);
    if (move_is_setting(move))
        return is_open(c, invention);
    return move->object == ON_WORKLOAD
               ? !c->spec.workloads[invention->site.owner].pod.daemon_set
               : pool_suits(&c->spec.pools[invention->site.owner], move->needs);
}

static bool is_allowed(const Case *c, uint16_t index) {
    const Move *move = &moves[index];
    const Doc *actions = c->explore.actions;
    g_autofree char *name = move_name(move);
    bool listed = actions == NULL, has_owner = false;
    for (guint i = 0; i < doc_length(actions); i++)
        listed |= g_str_equal(doc_item(actions, i)->text, name);
    for (uint32_t i = 0; !has_owner && i < count_owners(c, move); i++)
        has_owner = owner_suits(c, &(Deviation){.site = {.actor = index, .owner = i}});
    return listed && has_owner &&
           (move->needs & (c->spec.autoscaler ? NEEDS_NO_AUTOSCALER : NEEDS_AUTOSCALER)) == 0 &&
           ((move->needs & NEEDS_GARDENER) == 0 || c->policy.defaults == DEFAULTS_GARDENER);
}

// Swarm testing: a batch leaves out an eighth to a half of the moves, so that the others meet more
// often. Leaving out more than that found fewer causes.
static uint16_t draw_move(const Drawing *drawing, uint64_t swarm) {
    const CaseInventor *inventor = drawing->inventor;
    uint16_t drawn = inventor->allowed[rng_below(drawing->rng, inventor->count)];
    uint64_t total = 0;
    for (size_t i = 0; i < inventor->count; i++) {
        uint16_t index = inventor->allowed[i];
        if (rng_mix(swarm + index) % 8 < 1 + swarm % 4)
            continue;
        total += moves[index].weight;
        if (rng_below(drawing->rng, total) < moves[index].weight)
            drawn = index;
    }
    return drawn;
}

// One of those that are steps, or NULL.
static const Deviation *draw_earlier(const Drawing *drawing) {
    const Deviation *drawn = NULL;
    for (size_t i = 0, seen = 0; i < drawing->schedule->count; i++) {
        const Deviation *each = &drawing->schedule->deviations[i];
        if (each->kind == DEVIATION_INVENTED && !move_is_setting(move_of(each)) &&
            chance(drawing->rng, ++seen))
            drawn = each;
    }
    return drawn;
}

// The index of a target at which something changes; the count if none was met.
static size_t draw_moment(const Drawing *drawing) {
    const Survey *survey = drawing->survey;
    for (int i = 0; i < TRIES && survey->count > 0; i++) {
        size_t index = rng_below(drawing->rng, survey->count);
        if (survey->targets[index].traits.eventful && survey->targets[index].time > 0)
            return index;
    }
    return survey->count;
}

// Mostly after the mark. Every order of magnitude is equally likely, up to minutes.
static Time draw_near(Rng *rng, Time mark) {
    Duration scale = (Duration)16 << rng_below(rng, 14);
    Duration offset = scale + (Duration)rng_below(rng, (uint64_t)scale);
    return chance(rng, 3) ? mark - offset : mark + offset;
}

static Time draw_time(const Drawing *drawing, size_t moment) {
    Duration duration = drawing->inventor->c->duration;
    const Deviation *earlier = draw_earlier(drawing);
    bool busy = moment < drawing->survey->count;
    Time time = LESSER(FIRST_TIME, duration / 2);
    if (earlier != NULL && (!busy || chance(drawing->rng, 3)))
        time = draw_near(drawing->rng, earlier->amount);
    else if (busy)
        time = draw_near(drawing->rng, drawing->survey->targets[moment].time);
    if (time <= 0 || time >= duration - 1 || chance(drawing->rng, 16))
        time = (Time)rng_below(drawing->rng, (uint64_t)GREATER(duration / 2, 1));
    return time;
}

// The one that the controllers last dealt with, one that the story is about already, or any.
static Name draw_machine(const Drawing *drawing, size_t moment, uint32_t pool) {
    const ClusterSpec *spec = &drawing->inventor->c->spec;
    const Deviation *earlier = draw_earlier(drawing);
    if (earlier != NULL && move_of(earlier)->object == ON_MACHINE && chance(drawing->rng, 3))
        return (Name){earlier->site.owner, earlier->site.number};
    if (moment < drawing->survey->count && chance(drawing->rng, 2)) {
        for (size_t i = moment + 1; i-- > 0 && moment - i < RECENT_TARGETS;) {
            const Target *target = &drawing->survey->targets[i];
            if (target->traits.eventful &&
                kinds_share_names((Kind)target->site.kind, KIND_MACHINE) &&
                target->site.owner < spec->pool_count)
                return (Name){target->site.owner, target->site.number};
        }
    }
    uint64_t count = (uint64_t)spec->pools[pool].replicas + (earlier != NULL);
    return (Name){pool, 1 + (uint32_t)rng_below(drawing->rng, GREATER(count, 1))};
}

static void add_invention(const Drawing *drawing, uint16_t index, Schedule *schedule) {
    const Case *c = drawing->inventor->c;
    const Move *move = &moves[index];
    size_t moment = draw_moment(drawing);
    Deviation invention = {.site = {.actor = index, .verb = VERB_COUNT},
                           .kind = DEVIATION_INVENTED,
                           .amount = move_is_setting(move) ? 0 : draw_time(drawing, moment)};
    invention.occurrence = (uint32_t)rng_below(drawing->rng, OPTION_VALUES);
    for (int i = 0; i < TRIES; i++) {
        Name name = {(uint32_t)rng_below(drawing->rng, count_owners(c, move)), 0};
        if (move->object == ON_MACHINE)
            name = draw_machine(drawing, moment, name.owner);
        invention.site.owner = name.owner;
        invention.site.number = name.number;
        if (owner_suits(c, &invention)) {
            schedule_put(schedule, invention);
            return;
        }
    }
}

// What a controller does the first time may leave something behind that the second time meets.
static void repeat_invention(const Drawing *drawing, Deviation again, Schedule *schedule) {
    again.amount = draw_time(drawing, draw_moment(drawing));
    again.occurrence = (uint32_t)rng_below(drawing->rng, OPTION_VALUES);
    schedule_put(schedule, again);
}

// A story that is full gives up one of its inventions for each new one.
static void invent(const Inventor *base, const Survey *survey, uint64_t swarm, Rng *rng,
                   Schedule *schedule) {
    const CaseInventor *inventor = CONTAINER_OF(base, const CaseInventor, inventor);
    Drawing drawing = {inventor, survey, schedule, rng};
    if (inventor->count == 0)
        return;
    do {
        uint32_t inventions = schedule_select(schedule, DEVIATION_INVENTED);
        int count = __builtin_popcount(inventions);
        if (count >= inventor->c->explore.max_steps) {
            for (uint64_t skipped = rng_below(rng, (uint64_t)count); skipped > 0; skipped--)
                inventions &= inventions - 1;
            schedule_filter(schedule, ~(inventions & -inventions));
        }
        const Deviation *earlier = chance(rng, 8) ? draw_earlier(&drawing) : NULL;
        if (earlier != NULL)
            repeat_invention(&drawing, *earlier, schedule);
        else
            add_invention(&drawing, draw_move(&drawing, swarm), schedule);
    } while (chance(rng, 2));
}

static bool is_fault(const Deviation *invention) {
    return move_of(invention)->is_fault;
}

// A rounder time, or else a plainer option.
static bool simplify(Deviation *invention, unsigned n) {
    static const Duration grids[] = {MINUTE, 10 * SECOND, SECOND, 100, 10};
    if (n >= 2 * COUNT_OF(grids))
        return invention_lower_option(invention, n - 2 * (unsigned)COUNT_OF(grids));
    Duration grid = grids[n / 2], rest = invention->amount % grid;
    if (rest != 0 && (n % 2 != 0 || invention->amount > grid))
        invention->amount += (n % 2 != 0 ? grid : 0) - rest;
    return true;
}

Inventor *inventor_new(const Case *c) {
    CaseInventor *inventor = g_malloc(sizeof *inventor + move_count() * sizeof(uint16_t));
    *inventor = (CaseInventor){{invent, is_fault, simplify}, c, 0};
    for (uint16_t i = 0; i < move_count(); i++)
        if (is_allowed(c, i))
            inventor->allowed[inventor->count++] = i;
    return &inventor->inventor;
}

size_t inventor_move_count(const Inventor *inventor) {
    return CONTAINER_OF(inventor, const CaseInventor, inventor)->count;
}
