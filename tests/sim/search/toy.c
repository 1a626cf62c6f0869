#include "tests/sim/search/toy.h"

#define EVERY_KIND ((DeviationKinds)((1U << DEVIATION_INVENTED) - 1))

Duration toy_delay(const Deviation *taken) {
    return taken != NULL && taken->kind == DEVIATION_DELAY ? taken->amount : 0;
}

Deviation toy_deviation(uint32_t site, DeviationKind kind, Duration amount) {
    return (Deviation){{.number = site}, 1, kind, amount};
}

// Only a kill at a tenth site does anything that novelty can see.
static void run(Subject *subject, const Attempt *attempt, Outcome *outcome) {
    Toy *toy = CONTAINER_OF(subject, Toy, subject);
    const Deviation *taken[TOY_MAX_SITES] = {0};
    Choices choices;
    choices_reset(&choices, attempt->schedule, attempt->listener);
    for (uint32_t i = 0; i < toy->sites; i++) {
        taken[i] =
            choices_offer(&choices, &(ChoicePoint){{.number = i}, EVERY_KIND, i * SECOND, 0});
        if (attempt->novelty != NULL && i % 10 == 0 && taken[i] != NULL &&
            taken[i]->kind == DEVIATION_KILL)
            novelty_note(attempt->novelty, i);
    }
    static const ProbeSet no_probes;
    toy->outcome = (Outcome){.hit = choices.hit, .probes = &no_probes};
    toy->rule(taken, toy);
    *outcome = toy->outcome;
}

static SiteTraits traits(const Subject *subject, Site site) {
    const Toy *toy = (const Toy *)subject;
    if (site.number == TOY_WINDOW && toy->window > 0)
        return (SiteTraits){.allowed = MAY(DELAY), .window = true, .longest_delay = toy->window};
    return (SiteTraits){toy->allowed, 1, true, false, MINUTE, MINUTE};
}

static Mechanism mechanism(const Subject *subject, const Deviation *deviation) {
    return deviation->kind;
}

Toy toy_new(uint32_t sites, ToyRule rule) {
    return (Toy){
        .subject = {.run = run, .traits = traits, .mechanism = mechanism, .max_deviations = 3},
        .sites = sites,
        .allowed = EVERY_KIND,
        .rule = rule,
        .causes = g_array_new(FALSE, FALSE, sizeof(Cause))};
}

void toy_clear(Toy *toy) {
    g_array_unref(toy->causes);
}

void toy_fail(Toy *toy, Cause cause) {
    outcome_add(&toy->outcome, toy->causes, cause);
}
