#include "cluster/play/mirror.h"

#include "cluster/manifests/decode.h"
#include "cluster/play/preparation.h"

typedef struct {
    Name name;
    int holds;
    uint64_t version; // the least that may be shown
} Image;

struct Mirror {
    Director *director;
    Roster *roster;
    Api *api;
    Decoder decoder;
    GHashTable *images; // by Listed
};

static Kind kind_of(const Listed *listed) {
    return api_kinds[listed->kind].modelled;
}

// A set that is left from an earlier rollout has no part until it is used again.
static bool choose_name(Mirror *mirror, const Listed *listed, Name *name) {
    const ClusterSpec *spec = &mirror->director->c->spec;
    int32_t owner =
        listed->kind == API_POD ? workload_of_pod(spec, listed->manifest) : (int32_t)listed->pool;
    if (listed->kind == API_NODE)
        return mirror_name(mirror, listed->owner, name);
    if (listed->kind == API_BUDGET || owner == UNSET ||
        (listed->kind == API_MACHINE_SET &&
         count_at(listed->manifest, "spec.replicas", 0, NULL) == 0 &&
         !g_str_equal(template_name_of(listed->manifest),
                      template_name_of(listed->owner->manifest))))
        return false;
    *name = listed->kind == API_MACHINE_DEPLOYMENT
                ? (Name){listed->pool, 0}
                : api_next_name(mirror->api, kind_of(listed), (uint32_t)owner);
    return true;
}

static Image *image_of(Mirror *mirror, const Listed *listed) {
    Image *image = g_hash_table_lookup(mirror->images, listed), fresh = {0};
    if (image != NULL || !is_present(listed) || !choose_name(mirror, listed, &fresh.name))
        return image;
    name_table_add(&mirror->director->c->spec.names, &mirror->director->scenario->arena,
                   kind_of(listed), fresh.name, name_of(listed->manifest));
    g_hash_table_insert(mirror->images, (void *)listed, image = g_memdup2(&fresh, sizeof fresh));
    return image;
}

bool mirror_name(const Mirror *mirror, const Listed *listed, Name *name) {
    const Image *image = g_hash_table_lookup(mirror->images, listed);
    if (image != NULL)
        *name = image->name;
    return image != NULL;
}

// Whatever its finalizer.
static void remove_object(Api *api, Kind kind, Name name) {
    api_delete(api, ACTOR_NOBODY, kind, name);
    const Object *held = store_find(&api->truth, kind, name);
    if (held == NULL)
        return;
    AnyObject freed;
    object_copy(&freed.meta, held);
    freed.meta.finalizer = false;
    api_put(api, ACTOR_NOBODY, &freed.meta);
}

static void count_pods(Api *api, uint32_t index) {
    Workload workload = {
        .meta = {.name = {index, 0}, .created = STAMP_AT_START, .kind = KIND_WORKLOAD}};
    FOR_EACH_OBJECT (Pod, pod, &api->truth) {
        if (pod->meta.name.owner != index || pod->meta.deleted != NO_STAMP)
            continue;
        workload.spec.replicas++;
        workload.status.ready += pod->status.ready;
        workload.status.pending += !pod_is_bound(pod);
    }
    api_put(api, ACTOR_NOBODY, &workload.meta);
}

static void show(Mirror *mirror, const Listed *listed, Name name, const Doc *manifest) {
    Api *api = mirror->api;
    Kind kind = kind_of(listed);
    if (listed->is_gone) {
        remove_object(api, kind, name);
    } else {
        AnyObject object = decode(&mirror->decoder, manifest, kind, name);
        object.meta.finalizer |= object.meta.deleted != NO_STAMP && kind != KIND_POD;
        api_put(api, ACTOR_NOBODY, &object.meta);
    }
    if (kind == KIND_POD)
        count_pods(api, name.owner);
    // Only so that lose-vm finds its target.
    if (kind == KIND_MACHINE && listed->is_gone)
        remove_object(api, KIND_VM, name);
    else if (kind == KIND_MACHINE && has_field(manifest, "spec.providerID") &&
             store_vm(&api->truth, name) == NULL)
        api_put(api, ACTOR_NOBODY, &(Vm){.meta = {.name = name, .kind = KIND_VM}}.meta);
}

void mirror_take(Mirror *mirror, const Listed *listed) {
    const Image *image = image_of(mirror, listed);
    if (image != NULL &&
        (listed->is_gone || (image->holds == 0 && version_of(listed->manifest) >= image->version)))
        show(mirror, listed, image->name, listed->manifest);
    if (listed->is_gone && listed->kind == API_POD) // a StatefulSet's next has its name
        g_hash_table_remove(mirror->images, listed);
}

void mirror_hold(Mirror *mirror, const Order *order) {
    Image *image = g_hash_table_lookup(mirror->images,
                                       roster_find(mirror->roster, order->kind, "", order->object));
    if (image != NULL)
        image->holds++;
}

void mirror_release(Mirror *mirror, const Order *order, const Doc *answer) {
    const Listed *listed = roster_find(mirror->roster, order->kind, "", order->object);
    Image *image = g_hash_table_lookup(mirror->images, listed);
    if (image == NULL)
        return;
    image->holds--;
    image->version = answer != NULL ? version_of(answer)
                                    : version_of(listed->manifest) + !is_deleting(listed->manifest);
    mirror_take(mirror, listed);
}

// In a simulation, the first pod is on the first node.
static gint compare_places(gconstpointer left, gconstpointer right, void *data) {
    const Mirror *mirror = data;
    Name names[2] = {{0, 0}, {0, 0}};
    const Listed *pods[] = {*(Listed *const *)left, *(Listed *const *)right};
    for (size_t i = 0; i < COUNT_OF(pods); i++)
        mirror_name(
            mirror,
            roster_find(mirror->roster, API_NODE, "", text_at(pods[i]->manifest, "spec.nodeName")),
            &names[i]);
    return name_before(names[1], names[0]) - name_before(names[0], names[1]);
}

Mirror *mirror_new(Director *director, Roster *roster, Api *api) {
    Mirror *mirror = g_new(Mirror, 1);
    ClusterSpec *spec = &director->c->spec;
    *mirror = (Mirror){director, roster, api,
                       decoder_new(&director->scenario->arena, spec, director->translation.origin),
                       g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    char **classes = director->translation.venue->classes;
    for (uint32_t i = 0; classes != NULL && classes[i] != NULL; i++)
        decoder_number_template(&mirror->decoder, 0, classes[i], i + 1);
    for (uint32_t i = 0; i < spec->workload_count; i++)
        count_pods(api, i);
    // An object may name one of a later kind, so all have their names before any is decoded.
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (size_t k = 0; k < WATCHED_KIND_COUNT; k++) {
        g_autoptr(GPtrArray) present = roster_present(roster, watched_kinds[k]);
        if (watched_kinds[k] == API_POD)
            g_ptr_array_sort_with_data(present, compare_places, mirror);
        for (guint i = 0; i < present->len; i++)
            image_of(mirror, present->pdata[i]);
        g_ptr_array_extend(all, present, NULL, NULL);
    }
    for (guint i = 0; i < all->len; i++)
        mirror_take(mirror, all->pdata[i]);
    return mirror;
}

void mirror_free(Mirror *mirror) {
    decoder_clear(&mirror->decoder);
    g_hash_table_unref(mirror->images);
    g_free(mirror);
}
