#include "lang/placement_keys.h"

#include <string.h>

#include "lang/names.h"
#include "lang/yaml/schema.h"

enum { MAX_ITEMS = 200 }; // of labels, terms, requirements or tolerations

#define EFFECTS "NoSchedule|PreferNoSchedule|NoExecute"
#define REQUIRED_KEY "requiredDuringSchedulingIgnoredDuringExecution"
#define PREFERRED_KEY "preferredDuringSchedulingIgnoredDuringExecution"

typedef enum { TOLERATE_EQUAL, TOLERATE_EXISTS } TolerationOperator;
typedef enum { TOPOLOGY_HOST, TOPOLOGY_ZONE } Topology;
typedef enum { DO_NOT_SCHEDULE, SCHEDULE_ANYWAY } WhenUnsatisfiable;

typedef struct {
    const Doc *key;
    const char *value;
    TaintEffect effect;
} TaintKeys;

typedef struct {
    Toleration toleration;
    TolerationOperator test;
    int64_t seconds;
} TolerationKeys;

typedef struct {
    Requirement requirement;
    const Doc *values;
} RequirementKeys;

typedef struct {
    Spread spread;
    Topology topology;
    WhenUnsatisfiable when;
} SpreadKeys;

// clang-format off
const Key taint_keys[] = {
    KEY("key", key_document, TaintKeys, key, "Its key.", .required = true),
    KEY("value", key_text, TaintKeys, value, "Its value."),
    KEY("effect", key_choice, TaintKeys, effect, "NoSchedule by default.", .words = EFFECTS),
    {0},
};

const Key toleration_keys[] = {
    KEY("key", key_text, TolerationKeys, toleration.key, "Without one, any taint's."),
    KEY("operator", key_choice, TolerationKeys, test, "Equal by default.", .words = "Equal|Exists"),
    KEY("value", key_text, TolerationKeys, toleration.value, "For Equal."),
    KEY("effect", key_choice, TolerationKeys, toleration.effect, "Without one, any.", .words = EFFECTS),
    KEY("tolerationSeconds", key_count64, TolerationKeys, seconds, "How long it stays under a NoExecute taint.", .most = MAX_DURATION / SECOND),
    {0},
};

static const Key requirement_keys[] = {
    KEY("key", key_text, RequirementKeys, requirement.key, "Of a label.", .required = true),
    KEY("operator", key_choice, RequirementKeys, requirement.test, "How it is tested.", .required = true, .words = "In|NotIn|Exists|DoesNotExist|Gt|Lt"),
    KEY("values", key_document, RequirementKeys, values, "What it is tested against."),
    {0},
};

static const Key node_term_keys[] = {
    {"matchExpressions", NULL, .meaning = "All must hold.", .required = true},
    {0},
};

static const Key node_terms_keys[] = {
    {"nodeSelectorTerms", NULL, .meaning = "One must hold.", .required = true},
    {0},
};

static const Key node_affinity_keys[] = {
    {REQUIRED_KEY, NULL, .meaning = "Has nodeSelectorTerms."},
    {0},
};

static const Key pod_term_keys[] = {
    KEY("topologyKey", key_choice, SpreadKeys, topology, "Only the host.", .required = true, .words = LABEL_HOSTNAME),
    {"labelSelector", NULL, .meaning = "Must select the workload's own pods, as it does by default."},
    {0},
};

static const Key weighted_term_keys[] = {
    {"weight", NULL, .meaning = "A single term needs none."},
    {"podAffinityTerm", NULL, .meaning = "The term.", .required = true},
    {0},
};

static const Key anti_affinity_keys[] = {
    {REQUIRED_KEY, NULL, .meaning = "No two of its pods share a node."},
    {PREFERRED_KEY, NULL, .meaning = "They do so only if they must."},
    {0},
};

const Key affinity_keys[] = {
    {"nodeAffinity", NULL, .meaning = "Only " REQUIRED_KEY ", with matchExpressions."},
    {"podAntiAffinity", NULL, .meaning = "Required or preferred, with the topologyKey " LABEL_HOSTNAME "."},
    {0},
};

const Key spread_keys[] = {
    KEY("topologyKey", key_choice, SpreadKeys, topology, "The host or the zone.", .required = true, .words = LABEL_HOSTNAME "|" LABEL_ZONE),
    KEY("maxSkew", key_count, SpreadKeys, spread.max_skew, "1 by default.", .least = 1),
    KEY("minDomains", key_count, SpreadKeys, spread.min_domains, "With fewer zones, the emptiest counts as empty.", .least = 1),
    KEY("whenUnsatisfiable", key_choice, SpreadKeys, when, "DoNotSchedule by default, which only the zone may have.", .words = "DoNotSchedule|ScheduleAnyway"),
    {"labelSelector", NULL, .meaning = "Must select the workload's own pods, as it does by default."},
    {"matchLabelKeys", NULL, .meaning = "Changes nothing, since a workload has one revision."},
    {0},
};
// clang-format on

// 0 for NULL, or after an error.
static guint list_length(Reader *reader, const Doc *doc) {
    return doc != NULL && read_is_list(reader, doc, MAX_ITEMS) ? doc->count : 0;
}

static guint map_length(Reader *reader, const Doc *doc) {
    if (doc != NULL && read_is_map(reader, doc) && doc->count > MAX_ITEMS)
        reader_fail(reader, doc->place, "there are more labels than the limit of %d", MAX_ITEMS);
    return doc != NULL && reader_ok(reader) ? doc->count : 0;
}

static const char *label_text(Reader *reader, const Doc *doc) {
    return doc->type == DOC_NULL ? "" : reader_keep(reader, read_text(reader, doc));
}

void read_labels(Reader *reader, const Doc *doc, NodeShape *shape) {
    for (guint i = 0; i < map_length(reader, doc); i++) {
        const Doc *label = doc->items[i];
        if (strcmp(label->key, LABEL_ZONE) == 0 || strcmp(label->key, LABEL_HOSTNAME) == 0)
            reader_fail(reader, label->key_place,
                        "a node gets '%s' by itself; use 'zone', or 'machines' for its name",
                        label->key);
        *shape = node_shape_labelled(reader->arena, *shape, reader_keep(reader, label->key),
                                     label_text(reader, label));
    }
}

static void read_taints(Reader *reader, const Doc *doc, const Key *key, void *member) {
    for (guint i = 0; i < list_length(reader, doc); i++) {
        TaintKeys keys = {0};
        read_keys(reader, doc->items[i], taint_keys, &keys);
        if (reader_ok(reader))
            *(Taints *)member |=
                TAINT_BIT(read_whole_taint(reader, keys.key, keys.value, keys.effect));
    }
}

static void read_tolerations(Reader *reader, const Doc *doc, const Key *key, void *member) {
    PodShape *pod = member;
    pod->toleration_count = list_length(reader, doc);
    Toleration *items = ARENA_ARRAY(reader->arena, Toleration, pod->toleration_count + 1);
    for (guint i = 0; i < pod->toleration_count; i++) {
        TolerationKeys keys = {.toleration.effect = EFFECT_ANY, .seconds = UNSET};
        Toleration *toleration = &keys.toleration;
        read_keys(reader, doc->items[i], toleration_keys, &keys);
        bool has_value = toleration->value != NULL && *toleration->value != '\0';
        if (toleration->key != NULL && *toleration->key == '\0')
            toleration->key = NULL;
        if (keys.test == TOLERATE_EXISTS ? has_value : toleration->key == NULL)
            reader_fail(
                reader, doc->items[i]->place,
                "a toleration has a 'key' and perhaps a 'value', or else 'operator: Exists' "
                "and no 'value'");
        if (!has_value)
            toleration->value = keys.test == TOLERATE_EXISTS ? NULL : "";
        toleration->length = keys.seconds == UNSET ? FOREVER : keys.seconds * SECOND;
        items[i] = *toleration;
    }
    pod->tolerations = items;
}

static void read_node_selector(Reader *reader, const Doc *doc, const Key *key, void *member) {
    guint count = map_length(reader, doc);
    Requirement *items = ARENA_ARRAY(reader->arena, Requirement, count + 1);
    const char **values = ARENA_ARRAY(reader->arena, const char *, count + 1);
    for (guint i = 0; i < count; i++) {
        values[i] = label_text(reader, doc->items[i]);
        items[i] = (Requirement){reader_keep(reader, doc->items[i]->key), SELECT_IN, &values[i], 1};
    }
    *(Selector *)member = (Selector){items, count};
}

static Requirement read_requirement(Reader *reader, const Doc *doc) {
    RequirementKeys keys = {0};
    read_keys(reader, doc, requirement_keys, &keys);
    guint count = doc_length(keys.values);
    const char **values = ARENA_ARRAY(reader->arena, const char *, count + 1);
    for (guint i = 0; i < count; i++)
        values[i] = label_text(reader, doc_item(keys.values, i));
    SelectorOperator test = keys.requirement.test;
    if (test <= SELECT_NOT_IN ? count == 0 : count != (test >= SELECT_GREATER))
        reader_fail(reader, doc->place,
                    "In and NotIn take 'values', Gt and Lt take one, and the others none");
    keys.requirement.values = values;
    keys.requirement.value_count = count;
    return keys.requirement;
}

// The value of one key of a map that may be NULL, and may have only `keys`.
static const Doc *read_part(Reader *reader, const Doc *map, const Key *keys, const char *name) {
    SpreadKeys unused;
    if (map != NULL)
        read_keys(reader, map, keys, &unused);
    return doc_get(map, name);
}

static void read_node_affinity(Reader *reader, const Doc *doc, PodShape *pod) {
    const Doc *required = read_part(reader, doc, node_affinity_keys, REQUIRED_KEY);
    const Doc *terms = read_part(reader, required, node_terms_keys, "nodeSelectorTerms");
    pod->node_affinity_count = list_length(reader, terms);
    Selector *selectors = ARENA_ARRAY(reader->arena, Selector, pod->node_affinity_count + 1);
    for (guint i = 0; i < pod->node_affinity_count; i++) {
        const Doc *list = read_part(reader, terms->items[i], node_term_keys, "matchExpressions");
        guint count = list_length(reader, list);
        Requirement *items = ARENA_ARRAY(reader->arena, Requirement, count + 1);
        for (guint j = 0; j < count; j++)
            items[j] = read_requirement(reader, list->items[j]);
        if (count == 0)
            reader_fail(reader, terms->items[i]->place,
                        "a term without expressions matches no node");
        selectors[i] = (Selector){items, count};
    }
    pod->node_affinity = selectors;
}

static void read_affinity(Reader *reader, const Doc *doc, const Key *key, void *member) {
    PodShape *pod = member;
    read_node_affinity(reader, read_part(reader, doc, affinity_keys, "nodeAffinity"), pod);
    const Doc *anti = doc_get(doc, "podAntiAffinity");
    const Doc *preferred = read_part(reader, anti, anti_affinity_keys, PREFERRED_KEY);
    const Doc *required = doc_get(anti, REQUIRED_KEY);
    for (guint i = 0; i < list_length(reader, preferred); i++) {
        const Doc *term =
            read_part(reader, preferred->items[i], weighted_term_keys, "podAffinityTerm");
        read_part(reader, term, pod_term_keys, "topologyKey");
        pod->anti_affinity = PREFERRED;
    }
    for (guint i = 0; i < list_length(reader, required); i++) {
        read_part(reader, required->items[i], pod_term_keys, "topologyKey");
        pod->anti_affinity = REQUIRED;
    }
}

static void read_spreads(Reader *reader, const Doc *doc, const Key *key, void *member) {
    PodShape *pod = member;
    for (guint i = 0; i < list_length(reader, doc); i++) {
        SpreadKeys keys = {.spread.max_skew = 1};
        read_keys(reader, doc->items[i], spread_keys, &keys);
        Spread *spread = keys.topology == TOPOLOGY_ZONE ? &pod->zone_spread : &pod->host_spread;
        if (spread->strictness != UNCONSTRAINED)
            reader_fail(reader, doc->items[i]->place, "this topologyKey has a constraint already");
        if (keys.topology == TOPOLOGY_HOST && keys.when == DO_NOT_SCHEDULE)
            reader_fail(reader, doc->items[i]->place,
                        "a strict spread over hosts is not modelled; use 'whenUnsatisfiable: "
                        "ScheduleAnyway', or podAntiAffinity");
        *spread = keys.spread;
        spread->strictness = keys.when == DO_NOT_SCHEDULE ? REQUIRED : PREFERRED;
    }
}

// NULL if its pods lack the label.
static const char *own_label(const Doc *workload, const char *key) {
    const Doc *labels = doc_get(workload, "labels");
    const Doc *value = labels != NULL            ? doc_get(labels, key)
                       : strcmp(key, "app") == 0 ? doc_get(workload, "name")
                                                 : NULL;
    return value != NULL ? value->text : NULL;
}

static void check_label_selector(Reader *reader, const Doc *workload, const Doc *term) {
    static const Key keys[] = {
        {"matchLabels", NULL, .meaning = ""}, {"matchExpressions", NULL, .meaning = ""}, {0}};
    const Doc *selector = doc_get(term, "labelSelector");
    const Doc *labels = read_part(reader, selector, keys, "matchLabels");
    const Doc *expressions = doc_get(selector, "matchExpressions");
    bool selected = true;
    for (guint i = 0; i < map_length(reader, labels); i++)
        selected &=
            g_strcmp0(own_label(workload, labels->items[i]->key), labels->items[i]->text) == 0;
    for (guint i = 0; i < list_length(reader, expressions); i++) {
        Requirement requirement = read_requirement(reader, expressions->items[i]);
        selected &= reader_ok(reader) &&
                    requirement_holds(&requirement, own_label(workload, requirement.key));
    }
    if (!selected)
        reader_fail(reader, selector->place,
                    "only a workload's own pods can be selected; give it these 'labels', or leave "
                    "the labelSelector out");
}

void check_label_selectors(Reader *reader, const Doc *workload) {
    const Doc *anti = doc_get(doc_get(workload, "affinity"), "podAntiAffinity");
    const Doc *lists[] = {doc_get(workload, "topologySpreadConstraints"),
                          doc_get(anti, REQUIRED_KEY), doc_get(anti, PREFERRED_KEY)};
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        for (guint i = 0; i < list_length(reader, lists[list]); i++) {
            const Doc *term = lists[list]->items[i], *inner = doc_get(term, "podAffinityTerm");
            check_label_selector(reader, workload, inner != NULL ? inner : term);
        }
}

const KeyType key_taints = {read_taints, NULL, schema_append_maps};
const KeyType key_node_selector = {read_node_selector, "\"type\": [\"object\", \"null\"]", NULL};
const KeyType key_affinity = {read_affinity, NULL, schema_append_map};
const KeyType key_tolerations = {read_tolerations, NULL, schema_append_maps};
const KeyType key_spreads = {read_spreads, NULL, schema_append_maps};
