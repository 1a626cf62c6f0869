#include "sim/trunk.h"

#include <glib.h>

#include "sim/checkpoint.h"
#include "sim/visits.h"

// Saving this many bytes takes about as long as one event, and a checkpoint is worth its cost after
// about as much simulation. Past either limit, every other one goes.
enum { BYTES_PER_EVENT = 2048, LEAST_GAP_EVENTS = 8, MAX_FORKS = 48, MAX_BYTES = 64 << 20 };

// A checkpoint just after a choice.
typedef struct {
    Checkpoint *checkpoint;
    Visits visits;
    size_t choices; // so far
} Fork;

struct Trunk {
    ChoiceListener listener;
    ChoiceListener *outer;
    Sim *sim;
    TrunkBody body;
    void *context;
    Schedule schedule;
    Visits visits;
    size_t choices;
    bool follows_plain;
    uint64_t gap_events, last_fork_events;
    size_t count;
    Fork forks[MAX_FORKS]; // those from `count` on only keep their memory
};

Trunk *trunk_new(Sim *sim, TrunkBody body, void *context) {
    Trunk *trunk = g_new(Trunk, 1);
    *trunk = (Trunk){.sim = sim, .body = body, .context = context};
    return trunk;
}

static void fork_clear(Fork *fork) {
    g_clear_pointer(&fork->checkpoint, checkpoint_free);
    visits_clear(&fork->visits);
}

void trunk_free(Trunk *trunk) {
    for (size_t i = 0; i < MAX_FORKS; i++)
        fork_clear(&trunk->forks[i]);
    visits_clear(&trunk->visits);
    g_free(trunk);
}

static void thin_out(Trunk *trunk) {
    for (size_t i = 2; i < trunk->count; i += 2) {
        Fork spare = trunk->forks[i / 2];
        trunk->forks[i / 2] = trunk->forks[i];
        trunk->forks[i] = spare;
    }
    trunk->count = (trunk->count + 1) / 2;
    trunk->gap_events *= 2;
}

static bool wants_fork(Trunk *trunk) {
    if (trunk->follows_plain && trunk->sim->choices.hit == 0)
        return false;
    size_t size = trunk->count > 0 ? checkpoint_size(trunk->forks[trunk->count - 1].checkpoint) : 0;
    trunk->gap_events = GREATER(trunk->gap_events, size / BYTES_PER_EVENT);
    if (trunk->count > 0 && trunk->sim->events - trunk->last_fork_events < trunk->gap_events)
        return false;
    if (trunk->count == MAX_FORKS || (trunk->count + 1) * size > MAX_BYTES)
        thin_out(trunk);
    return (trunk->count + 1) * size <= MAX_BYTES;
}

static void pass_choice(ChoiceListener *listener, const ChoicePoint *point,
                        const Deviation *taken) {
    Trunk *trunk = CONTAINER_OF(listener, Trunk, listener);
    ChoicePoint counted = *point;
    counted.occurrence = visits_add(&trunk->visits, point->site);
    trunk->choices++;
    if (trunk->outer != NULL)
        trunk->outer->offered(trunk->outer, &counted, taken);
    if (!wants_fork(trunk))
        return;
    Fork *fork = &trunk->forks[trunk->count++];
    if (fork->checkpoint == NULL)
        fork->checkpoint = checkpoint_new();
    visits_copy(&fork->visits, &trunk->visits);
    fork->choices = trunk->choices;
    trunk->last_fork_events = trunk->sim->events;
    checkpoint_take(fork->checkpoint, trunk->sim); // last, since every branch goes on from here
}

void trunk_fell(Trunk *trunk) {
    trunk->count = 0;
}

// The first fork that lies at or after a deviation which `other` lacks; at most `end`.
static size_t first_fork_past(const Trunk *trunk, const Schedule *own, const Schedule *other,
                              size_t end) {
    for (size_t i = 0; i < own->count; i++) {
        const Deviation *deviation = &own->deviations[i];
        if (schedule_find(other, deviation) < other->count)
            continue;
        for (size_t first = 0; first < end;) {
            size_t middle = first + (end - first) / 2;
            if (visits_of(&trunk->forks[middle].visits, deviation->site) < deviation->occurrence)
                first = middle + 1;
            else
                end = middle;
        }
    }
    return end;
}

// The last one on the schedule's own course, or NULL.
static const Fork *fork_for(const Trunk *trunk, const Schedule *schedule) {
    if (first_fork_past(trunk, &trunk->schedule, schedule, LESSER(trunk->count, 1)) == 0)
        return NULL; // for speed, since half of a search's schedules have another parent
    size_t end = first_fork_past(trunk, schedule, &trunk->schedule, trunk->count);
    end = first_fork_past(trunk, &trunk->schedule, schedule, end);
    return end > 0 ? &trunk->forks[end - 1] : NULL;
}

static void fork_resume(const Fork *fork, Sim *sim, const Schedule *schedule,
                        ChoiceListener *listener) {
    checkpoint_restore(fork->checkpoint, sim);
    uint32_t visits[SCHEDULE_CAPACITY];
    for (size_t i = 0; i < schedule->count; i++)
        visits[i] = visits_of(&fork->visits, schedule->deviations[i].site);
    choices_switch(&sim->choices, schedule, listener, visits);
    checkpoint_resume(sim);
}

bool trunk_branch(const Trunk *trunk, const Schedule *schedule) {
    const Fork *fork = fork_for(trunk, schedule);
    if (fork != NULL)
        fork_resume(fork, trunk->sim, schedule, NULL);
    return fork != NULL;
}

static void run_trunk(void *context) {
    Trunk *trunk = context;
    trunk->body(trunk->context, &trunk->schedule, &trunk->listener);
}

void trunk_grow(Trunk *trunk, const Trunk *plain, const Schedule *schedule,
                ChoiceListener *listener) {
    trunk->listener.offered = pass_choice;
    trunk->outer = listener;
    trunk->schedule = *schedule;
    trunk->follows_plain = plain != NULL;
    trunk->count = 0;
    trunk->gap_events = LEAST_GAP_EVENTS;
    const Fork *fork = plain != NULL && listener != NULL && listener->passed_over != NULL
                           ? fork_for(plain, schedule)
                           : NULL;
    if (fork != NULL) {
        visits_copy(&trunk->visits, &fork->visits);
        trunk->choices = fork->choices;
        listener->passed_over(listener, fork->choices);
        fork_resume(fork, trunk->sim, &trunk->schedule, &trunk->listener);
        return;
    }
    visits_forget(&trunk->visits);
    trunk->choices = 0;
    if (!checkpoints_host(trunk->sim, run_trunk, trunk))
        trunk->body(trunk->context, schedule, listener);
}
