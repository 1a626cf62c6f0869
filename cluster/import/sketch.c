#include "cluster/import/sketch.h"

static void free_pool(void *data) {
    SketchPool *pool = data;
    g_free(pool->name);
    g_free(pool->family);
    g_ptr_array_unref(pool->members);
    g_ptr_array_unref(pool->sets);
    g_free(pool);
}

Sketch *sketch_new(const Inventory *inventory) {
    GTreeNode *shoot = g_tree_node_first(inventory->shelves[API_SHOOT]);
    Sketch *sketch = g_new(Sketch, 1);
    *sketch = (Sketch){.inventory = inventory,
                       .shoot = shoot != NULL ? g_tree_node_value(shoot) : NULL,
                       .pools = g_ptr_array_new_with_free_func(free_pool),
                       .pool_by_name = text_tree_new(NULL),
                       .pool_by_source = text_tree_new(NULL),
                       .member_by_machine = text_tree_new(NULL),
                       .member_by_node = text_tree_new(NULL),
                       .workloads = g_hash_table_new(NULL, NULL),
                       .selected_labels = text_tree_new(NULL),
                       .omissions = text_tree_new(NULL),
                       .scenario = doc_new(DOC_MAP),
                       .legends = doc_new(DOC_MAP)};
    return sketch;
}

void sketch_free(Sketch *sketch) {
    g_ptr_array_unref(sketch->pools);
    g_tree_unref(sketch->pool_by_name);
    g_tree_unref(sketch->pool_by_source);
    g_tree_unref(sketch->member_by_machine);
    g_tree_unref(sketch->member_by_node);
    g_hash_table_unref(sketch->workloads);
    g_tree_unref(sketch->selected_labels);
    g_tree_unref(sketch->omissions);
    doc_free(sketch->scenario);
    doc_free(sketch->legends);
    decoder_clear(&sketch->decoder);
    g_clear_pointer(&sketch->loaded, scenario_free);
    g_clear_error(&sketch->error);
    g_free(sketch);
}

void sketch_omit(Sketch *sketch, int64_t count, const char *format, ...) {
    if (count <= 0)
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    text_tree_count(sketch->omissions, text, (guint)count);
}

void sketch_explain(Sketch *sketch, const char *key, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    doc_set(sketch->legends, key, doc_new_printf("%s%s\n", text_at(sketch->legends, key), line));
}

bool sketch_is_gardeners(const Sketch *sketch) {
    return !is_text_at(sketch->scenario, "defaults", "binary");
}
