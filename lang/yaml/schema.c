#include "lang/yaml/schema.h"

static void schema_append_text(GString *out, const char *text) {
    g_autofree char *escaped = g_strescape(text, NULL); // the tables are plain ASCII
    g_string_append_printf(out, "\"%s\"", escaped);
}

void schema_append_words(GString *out, const char *words) {
    g_autoptr(GString) quoted = g_string_new(words);
    g_string_replace(quoted, "|", "\", \"", 0);
    g_string_append_printf(out, "\"enum\": [\"%s\"]", quoted->str);
}

void schema_append_rows(GString *out, const void *table, size_t row_size, size_t count) {
    g_autofree char *words = row_words(table, row_size, count);
    schema_append_words(out, words);
}

void schema_append_property(GString *out, const Key *key) {
    g_string_append(out, out->str[out->len - 1] == '{' ? "\n" : ",\n");
    g_string_append_printf(out, "\"%s\": {\"description\": ", key->name);
    schema_append_text(out, key->meaning);
    if (key->type != NULL && key->type->describe != NULL)
        key->type->describe(g_string_append(out, ", "), key);
    else if (key->type != NULL && key->type->schema != NULL)
        g_string_append_printf(out, ", %s", key->type->schema);
    g_string_append_c(out, '}');
}

void schema_open_map(GString *out) {
    g_string_append(out, "\"type\": [\"object\", \"null\"], \"additionalProperties\": false, "
                         "\"patternProperties\": {\"^x-\": {}}, \"properties\": {");
}

void schema_append_map(GString *out, const Key *key) {
    schema_open_map(out);
    for (const Key *part = key->keys; part->name != NULL; part++)
        schema_append_property(out, part);
    g_string_append(out, "}, \"required\": [");
    for (const Key *part = key->keys; part->name != NULL; part++)
        if (part->required)
            g_string_append_printf(out, "%s\"%s\"", out->str[out->len - 1] == '[' ? "" : ", ",
                                   part->name);
    g_string_append_c(out, ']');
}

void schema_append_maps(GString *out, const Key *key) {
    schema_append_map(g_string_append(out, "\"type\": [\"array\", \"null\"], \"items\": {"), key);
    g_string_append_c(out, '}');
}
