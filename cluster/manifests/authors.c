#include "cluster/manifests/authors.h"

#include <string.h>

#include "cluster/manifests/manifest.h"

typedef struct {
    const char *part;
    Actor actor;
} Signature;

// The first that a name contains counts.
static const Signature programs[] = {
    {"machine-controller-manager-provider", ACTOR_PROVIDER},
    {"machine-controller-manager", ACTOR_MCM},
    {"machine-controller", ACTOR_PROVIDER},
    {"cluster-autoscaler", ACTOR_AUTOSCALER},
    {"machine-config-controller", ACTOR_MCO},
    {"machine-config-daemon", ACTOR_DAEMON},
    {"kubelet", ACTOR_WORLD},
    {"kube-controller-manager", ACTOR_WORLD},
    {"kube-scheduler", ACTOR_WORLD},
    {"kube-apiserver", ACTOR_WORLD},
    {"cloud-controller-manager", ACTOR_WORLD},
    {"node-problem-detector", ACTOR_WORLD},
    {"gardener-resource-manager", ACTOR_WORLD},
    {"gardener-node-agent", ACTOR_WORLD},
    {"system:node:", ACTOR_WORLD},
    {"system:apiserver", ACTOR_WORLD},
    {"system:serviceaccount:kube-system:", ACTOR_WORLD},
};

static Actor find_signature(const char *name, size_t length) {
    for (size_t i = 0; i < COUNT_OF(programs); i++)
        if (g_strstr_len(name, (gssize)length, programs[i].part) != NULL)
            return programs[i].actor;
    return ACTOR_NOBODY;
}

Actor author_named(const char *program, const char *user) {
    Actor actor = find_signature(program, strcspn(program, "/"));
    if (actor == ACTOR_NOBODY && !g_str_has_prefix(program, "kubectl"))
        actor = find_signature(user, strlen(user));
    return actor == ACTOR_NOBODY && (*program != '\0' || *user != '\0') ? ACTOR_USER : actor;
}

static const Doc *managers_of(const Doc *object) {
    return field_at(object, "metadata.managedFields");
}

static Actor author_of(const Doc *manager) {
    return author_named(text_at(manager, "manager"), "");
}

Actor author_of_cordon(const Doc *node) {
    FOR_EACH_ITEM (manager, managers_of(node))
        if (has_field(manager, "fieldsV1.f:spec.f:unschedulable"))
            return author_of(manager);
    return ACTOR_NOBODY;
}

static bool has_entry(const Doc *object, const Doc *entry) {
    FOR_EACH_ITEM (other, managers_of(object))
        if (is_text_at(other, "time", text_at(entry, "time")) &&
            is_text_at(other, "manager", text_at(entry, "manager")) &&
            is_text_at(other, "subresource", text_at(entry, "subresource")))
            return true;
    return false;
}

// Among the entries that `before` lacks, and that are not older than `since`.
static Actor sole_author(const Doc *before, const Doc *after, const char *since) {
    Actor found = ACTOR_NOBODY;
    FOR_EACH_ITEM (manager, managers_of(after)) {
        if (strcmp(text_at(manager, "time"), since) < 0 || has_entry(before, manager))
            continue;
        if (found != ACTOR_NOBODY && found != author_of(manager))
            return ACTOR_NOBODY;
        found = author_of(manager);
    }
    return found;
}

Actor author_of_write(const Doc *before, const Doc *after) {
    return sole_author(before, after, "");
}

Actor author_of_latest(const Doc *object) {
    const char *latest = "";
    FOR_EACH_ITEM (manager, managers_of(object))
        latest = strcmp(text_at(manager, "time"), latest) > 0 ? text_at(manager, "time") : latest;
    return sole_author(NULL, object, latest);
}
