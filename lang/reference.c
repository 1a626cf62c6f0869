#include "lang/reference.h"

#include "lang/actions.h"
#include "lang/case_keys.h"
#include "lang/step_keys.h"
#include "lang/yaml/schema.h"

char *action_usage(size_t index) {
    const Action *action = action_at(index);
    if (keys_count(action->keys) == 0)
        return g_strdup("true");
    if (keys_count(action->keys) == 1 && action->keys[0].type == &key_target &&
        !g_str_has_suffix(action->keys[0].name, "s"))
        return g_ascii_strup(action->keys[0].name, -1);
    GString *usage = g_string_new("{");
    for (const Key *key = action->keys; key->name != NULL; key++) {
        const char *separator = action->open ? " | " : ", ";
        g_string_append_printf(usage, "%s%s%s", key > action->keys ? separator : "", key->name,
                               key->required || action->open ? "" : "?");
        if (key->words != NULL)
            g_string_append_printf(usage, ": %s", key->words);
    }
    return g_string_free(g_string_append(usage, action->open ? ", KEY: VALUE}" : "}"), FALSE);
}

static void describe_fields(GString *out, Kind kind, const char *prefix) {
    Fields fields = fields_of(kind);
    for (size_t i = 0; i < fields.count; i++) {
        g_autofree char *name = g_strconcat(prefix, fields.items[i].name, NULL);
        schema_append_property(out, &(Key){name, .meaning = fields.items[i].meaning});
    }
}

static void describe_condition(GString *out) {
    g_string_append(out, "\"anyOf\": [{");
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        schema_open_map(out);
        schema_append_property(out, &(Key){kind_info[kind].name, &key_target,
                                           .meaning = "A name, a list or a pattern."});
        schema_append_property(out, &(Key){"count", .meaning = "A test on the number of matches."});
        describe_fields(out, kind, "");
        for (Kind other = 0; other < KIND_COUNT; other++) {
            g_autofree char *prefix = g_strconcat(kind_info[other].name, ".", NULL);
            if (other != kind && kinds_are_related(kind, other) && kind != KIND_TOKEN)
                describe_fields(out, other, prefix);
        }
        g_string_append_printf(out, "}, \"required\": [\"%s\"]},\n{", kind_info[kind].name);
    }
    schema_append_map(out, &(Key){.keys = request_keys});
    g_string_append(out, "}]");
}

// A case's pools and workloads are merged by name, so they need not be whole.
static void describe_case(GString *out) {
    schema_open_map(out);
    for (const Key *key = scenario_keys; key[1].name != NULL; key++) {
        if (g_str_equal(key->name, "pools"))
            schema_append_property(out,
                                   &(Key){key->name, .meaning = "Changes to the pools, by name."});
        else
            g_string_append_printf(out, "%s\n\"%s\": {\"$ref\": \"#/properties/%s\"}",
                                   key > scenario_keys ? "," : "", key->name, key->name);
    }
    for (const Key *key = case_only_keys; key->name != NULL; key++)
        schema_append_property(out, key);
    g_string_append(out, "}, \"required\": [\"name\"]");
}

char *scenario_schema(void) {
    GString *out =
        g_string_new("{\"$schema\": \"http://json-schema.org/draft-07/schema#\",\n\"title\": \"A "
                     "scalerace scenario\",\n");
    schema_append_map(out, &(Key){.keys = scenario_keys});
    describe_step(g_string_append(
        out, ",\n\"definitions\": {\n\"steps\": {\"type\": [\"array\", \"null\"], \"items\": {"));
    describe_condition(g_string_append(out, "}},\n\"condition\": {"));
    describe_case(g_string_append(out, "},\n\"case\": {"));
    return g_string_free(g_string_append(out, "}}}\n"), FALSE);
}
