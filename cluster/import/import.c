#include "cluster/import/import.h"

#include "cluster/manifests/wanted.h"

static void append_count(GString *out, int count, const char *kind) {
    enum { KINDS_WIDTH = 70 };
    bool is_full = out->len > KINDS_WIDTH && strchr(out->str, '\n') == NULL;
    if (count > 0)
        g_string_append_printf(out, "%s%d %s%s",
                               out->len == 0 ? ""
                               : is_full     ? ",\n"
                                             : ", ",
                               count, kind,
                               count == 1                    ? ""
                               : g_str_has_suffix(kind, "s") ? "es"
                                                             : "s");
}

static void write_heading(Sketch *sketch) {
    const Inventory *inventory = sketch->inventory;
    g_autoptr(GString) counts = g_string_new("");
    for (size_t i = 0; i < SHELF_COUNT; i++)
        append_count(counts, g_tree_nnodes(inventory->shelves[i]), api_kinds[i].name);
    append_count(counts, g_tree_nnodes(inventory->templates), "pod template");
    append_count(counts, g_tree_nnodes(inventory->pods), "Pod");
    append_count(counts, g_tree_nnodes(inventory->leases), "Lease");
    copy_field(sketch->scenario, "name", field_at(sketch->shoot, "metadata.name"));
    with_text(sketch->scenario, "description",
              "An imported cluster, as it was at the time of the dump.");
    with_text(sketch->scenario, "duration", "1h");
    sketch_explain(sketch, sketch->scenario->items[0]->key, "From %s.", counts->str);
}

typedef struct {
    Sketch *sketch;
    ApiKind kind;
} Omitter;

// Of annotations, only those of the controllers that are modelled can matter.
static void omit_other(const char *path, const char *key, void *data) {
    const Omitter *omitter = data;
    if (!g_str_has_suffix(path, "annotations") || strstr(key, "autoscaler") != NULL ||
        strstr(key, "sapcloud.io") != NULL)
        sketch_omit(omitter->sketch, 1, "A %s's %s.%s", api_kinds[omitter->kind].name, path, key);
}

static void omit_others(Sketch *sketch) {
    const Inventory *inventory = sketch->inventory;
    for (ApiKind kind = 0; kind < (ApiKind)SHELF_COUNT; kind++) {
        FOR_EACH_IN_TREE (entry, inventory->shelves[kind]) {
            const Doc *object = g_tree_node_value(entry);
            wanted_visit_others(field_at(object, "spec"), "spec", omit_other,
                                &(Omitter){sketch, kind});
            wanted_visit_others(field_at(object, "metadata"), "metadata", omit_other,
                                &(Omitter){sketch, kind});
        }
    }
    sketch_omit(sketch, (int64_t)inventory->foreign_files, "Files that hold no Kubernetes objects");
    FOR_EACH_IN_TREE (entry, inventory->other_kinds)
        sketch_omit(sketch, GPOINTER_TO_UINT(g_tree_node_value(entry)), "Objects of kind %s",
                    (const char *)g_tree_node_key(entry));
}

// The loader judges the values that were copied, and they still have their places in the dump.
static Scenario *load(Sketch *sketch) {
    return sketch->error == NULL ? scenario_from_document(sketch->scenario, "the imported scenario",
                                                          NULL, &sketch->error)
                                 : NULL;
}

// Gives the pools their indexes, and their templates the numbers that they have in the scenario.
static void prepare_decoder(Sketch *sketch) {
    ClusterSpec *spec = &sketch->loaded->cases[0].spec;
    WallTime now = sketch->inventory->latest;
    sketch->decoder = decoder_new(&sketch->loaded->arena, spec, now - now % SECOND);
    for (guint i = 0, index = 0; i < sketch->pools->len; i++) {
        SketchPool *pool = sketch->pools->pdata[i];
        pool->index = index;
        index += MAX(1, pool->is_whole ? doc_length(field_at(pool->worker, "zones")) : 0);
        for (guint k = 0; pool->is_rolling && k < pool->members->len; k++) {
            const Member *member = pool->members->pdata[k];
            const Doc *config = annotation_of(member->node, MCO_ANNOTATION("currentConfig"));
            if (member->presence != MEMBER_LATER && !member_is_updated(member))
                decoder_number_template(
                    &sketch->decoder, pool->index,
                    config != NULL ? config->text : template_name_of(member->machine), 1);
        }
        decoder_number_template(&sketch->decoder, pool->index, template_name_of(pool->source),
                                pool->is_rolling ? 2 : 1);
    }
}

Sketch *import_sketch(const Inventory *inventory, GError **error) {
    g_autoptr(Sketch) sketch = sketch_new(inventory);
    find_pools(sketch);
    if (sketch->pools->len == 0)
        fail_at(&sketch->error, sketch->shoot,
                "%s; give MachineDeployments, a Shoot with workers, MachineConfigPools or nodes",
                inventory->object_count == 0 ? "the input has no objects"
                                             : "nothing in the input describes a pool");
    write_heading(sketch);
    write_controllers(sketch);
    doc_set(sketch->scenario, "pools", doc_new(DOC_LIST)); // which need to know the workloads
    write_workloads(sketch);
    write_pools(sketch);
    omit_others(sketch);
    if ((sketch->loaded = load(sketch)) != NULL) {
        prepare_decoder(sketch);
        write_initial(sketch);
    }
    g_autoptr(Scenario) whole = has_field(sketch->scenario, "initial") ? load(sketch) : NULL;
    if (sketch->error == NULL)
        return g_steal_pointer(&sketch);
    g_propagate_error(error, g_steal_pointer(&sketch->error));
    return NULL;
}

// Names from the dump stay inside the comment, whatever they hold.
static void append_comments(GString *out, const char *text) {
    for (const char *at = text; *at != '\0'; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        if (at == text || at[-1] == '\n')
            g_string_append(out, "# ");
        bool is_safe = character == '\n' || character == ' ' ||
                       (g_unichar_isprint(character) && !g_unichar_isspace(character));
        g_string_append_unichar(out, is_safe ? character : '?');
    }
}

static void append_omissions(GString *out, const Sketch *sketch) {
    g_autoptr(GString) text = g_string_new("Left out:\n");
    FOR_EACH_IN_TREE (entry, sketch->omissions) {
        guint count = GPOINTER_TO_UINT(g_tree_node_value(entry));
        g_string_append_printf(text, "- %s", (const char *)g_tree_node_key(entry));
        if (count > 1)
            g_string_append_printf(text, " (%u)", count);
        g_string_append_c(text, '\n');
    }
    if (g_tree_nnodes(sketch->omissions) > 0)
        append_comments(g_string_append_c(out, '\n'), text->str);
}

char *import_text(Sketch *sketch) {
    GString *out = g_string_new("");
    for (guint i = 0; i < sketch->scenario->count; i++) {
        Doc *entry = sketch->scenario->items[i],
            alone = {.type = DOC_MAP, .count = 1, .items = &entry};
        g_autofree char *text = doc_to_yaml(&alone);
        const char *legend = text_at(sketch->legends, entry->key);
        if (i > 0 && (entry->type == DOC_LIST || *legend != '\0'))
            g_string_append_c(out, '\n');
        append_comments(out, legend);
        g_string_append(out, text);
    }
    append_omissions(out, sketch);
    return g_string_free(out, FALSE);
}

char *import_scenario(const Inventory *inventory, GError **error) {
    g_autoptr(Sketch) sketch = import_sketch(inventory, error);
    if (sketch == NULL)
        return NULL;
    sketch_omit(sketch, 1, "How long clouds and pods take; defaults apply");
    g_autoptr(Doc) name = doc_new_text(((SketchPool *)sketch->pools->pdata[0])->name);
    g_autofree char *text = import_text(sketch), *pool = doc_to_line(name);
    return g_strdup_printf(
        "%s\n# Add what happens, such as:\n# steps:\n#   - {at: 1m, rollout: %s}\n", text, pool);
}
