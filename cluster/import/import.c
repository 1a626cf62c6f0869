#include "cluster/import/import.h"

#include <string.h>

#include "cluster/import/draft.h"
#include "lang/scenario.h"

void draft_omit(Draft *draft, int64_t count, const char *format, ...) {
    if (count <= 0)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    text_tree_count(draft->omissions, text, (guint)count);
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

static void append_section(GString *out, Draft *draft, Doc *scenario,
                           void (*write)(Draft *, Doc *)) {
    g_autoptr(Doc) section = doc_new(DOC_MAP);
    g_string_truncate(draft->legend, 0);
    write(draft, section);
    if (section->count == 0)
        return;
    g_autofree char *text = doc_to_yaml(section);
    append_comments(g_string_append_c(out, '\n'), draft->legend->str);
    g_string_append(out, text);
    doc_merge(scenario, section);
}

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

static void write_heading(Draft *draft, Doc *scenario) {
    g_autoptr(GString) counts = g_string_new("");
    for (Shelf shelf = 0; shelf < SHELF_COUNT; shelf++)
        append_count(counts, g_tree_nnodes(draft->inventory->shelves[shelf]), shelf_kinds[shelf]);
    append_count(counts, g_tree_nnodes(draft->inventory->pods), "Pod");
    g_string_append_printf(draft->legend, "From %s.\n", counts->str);
    if (draft->shoot != NULL)
        copy_field(scenario, "name", field_at(draft->shoot, "metadata.name"));
    doc_set(scenario, "description",
            doc_new_text("An imported cluster, as it was at the time of the dump."));
    doc_set(scenario, "duration", doc_new_text("1h"));
}

static void append_omissions(GString *out, Draft *draft) {
    g_autoptr(GString) text = g_string_new("Left out:\n"
                                           "- The controllers' versions and flags, and how long "
                                           "clouds and pods take; defaults apply\n");
    if (g_tree_nnodes(draft->inventory->pods) > 0)
        g_string_append(
            text, "- Which pod runs where, and whether it is ready; pods are spread evenly\n");
    FOR_EACH_IN_TREE (entry, draft->inventory->other_kinds)
        draft_omit(draft, GPOINTER_TO_UINT(g_tree_node_value(entry)), "Objects of kind %s",
                   (const char *)g_tree_node_key(entry));
    FOR_EACH_IN_TREE (entry, draft->omissions) {
        guint count = GPOINTER_TO_UINT(g_tree_node_value(entry));
        g_string_append_printf(text, "- %s", (const char *)g_tree_node_key(entry));
        if (count > 1)
            g_string_append_printf(text, " (%u)", count);
        g_string_append_c(text, '\n');
    }
    append_comments(g_string_append_c(out, '\n'), text->str);
}

static void append_invitation(GString *out, const Draft *draft) {
    g_autoptr(Doc) name = doc_new_text(((DraftPool *)draft->pools->pdata[0])->name);
    g_autofree char *pool = doc_to_line(name);
    g_string_append_printf(
        out, "\n# Add what happens, such as:\n# steps:\n#   - {at: 1m, rollout: %s}\n", pool);
}

static char *write_scenario(Draft *draft) {
    g_autoptr(GString) out = g_string_new("");
    g_autoptr(Doc) scenario = doc_new(DOC_MAP);
    find_pools(draft);
    if (draft->pools->len == 0)
        fail_at(&draft->error, draft->shoot,
                "%s; give MachineDeployments, a Shoot with workers, MachineConfigPools or nodes",
                draft->inventory->object_count == 0 ? "the input has no objects"
                                                    : "nothing in the input describes a pool");
    if (draft->error != NULL)
        return NULL;
    append_section(out, draft, scenario, write_heading);
    append_section(out, draft, scenario, write_settings);
    append_section(out, draft, scenario, write_pools);
    append_section(out, draft, scenario, write_workloads);
    append_section(out, draft, scenario, write_initial);
    append_invitation(out, draft);
    append_omissions(out, draft);
    // The loader judges the values that were copied, and they still have their places in the dump.
    g_autoptr(Scenario) loaded =
        draft->error == NULL
            ? scenario_from_document(scenario, "the imported scenario", NULL, &draft->error)
            : NULL;
    return loaded != NULL ? g_strdup(out->str + 1) : NULL;
}

char *import_scenario(const Inventory *inventory, GError **error) {
    GTreeNode *shoot = g_tree_node_first(inventory->shelves[SHELF_SHOOTS]);
    g_autoptr(GPtrArray) pools = g_ptr_array_new_with_free_func(draft_pool_free);
    g_autoptr(GTree) pool_by_name = text_tree_new(NULL), member_by_machine = text_tree_new(NULL),
                     member_by_node = text_tree_new(NULL), omissions = text_tree_new(NULL);
    g_autoptr(GString) legend = g_string_new("");
    Draft draft = {.inventory = inventory,
                   .shoot = shoot != NULL ? g_tree_node_value(shoot) : NULL,
                   .pools = pools,
                   .pool_by_name = pool_by_name,
                   .member_by_machine = member_by_machine,
                   .member_by_node = member_by_node,
                   .omissions = omissions,
                   .legend = legend};
    char *text = write_scenario(&draft);
    if (draft.error != NULL)
        g_propagate_error(error, draft.error);
    return text;
}
