#include "lang/script_keys.h"

#include <string.h>

#include "lang/library.h"
#include "lang/names.h"
#include "lang/rule_keys.h"
#include "lang/script/engine.h"
#include "lang/script/points.h"
#include "lang/script/program.h"

enum { MOST_SCRIPTS = 32, LONGEST_SCRIPT = 64 << 10 };

static const Key script_keys[] = {
    KEY("file", key_text, ScriptSource, file, "Names it in messages.", .required = true),
    KEY("text", key_text, ScriptSource, text, "Its Lua.", .required = true),
    {0},
};

static const char *base_name(const char *path) {
    return strrchr(path, '/') != NULL ? strrchr(path, '/') + 1 : path;
}

const char *script_name(const Doc *script) {
    const Doc *file = doc_get(script, "file");
    return base_name(file != NULL ? file->text : script->text);
}

static guint find_script(const Doc *scripts, const char *name) {
    guint index = 0;
    while (index < scripts->count && strcmp(script_name(scripts->items[index]), name) != 0)
        index++;
    return index;
}

static void check_scripts(Reader *reader, const Doc *doc, const Key *key, void *member) {
    for (guint i = 0; read_is_list(reader, doc, MOST_SCRIPTS) && i < doc->count; i++) {
        const Doc *script = doc->items[i];
        ScriptSource source = {"", "", false};
        read_keys(reader, script, script_keys, &source);
        if (strlen(source.text) > LONGEST_SCRIPT)
            reader_fail(reader, script->place, "%s passes the limit of %d KiB for a script",
                        source.file, LONGEST_SCRIPT >> 10);
        if (!path_ends_in(source.file, ".lua"))
            reader_fail(reader, script->place, "a script's name must end in .lua");
        if (find_script(doc, script_name(script)) < i)
            reader_fail(reader, script->place, "there is a script named '%s' already",
                        script_name(script));
    }
}

const KeyType key_scripts = {
    check_scripts, "\"type\": \"array\", \"items\": {\"type\": [\"string\", \"object\"]}", NULL};

static Doc *load_script(Reader *reader, const Doc *name) {
    g_autofree char *folder = g_path_get_dirname(name->place.file != NULL ? name->place.file : "");
    g_autofree char *path = g_path_is_absolute(name->text) || strcmp(folder, ".") == 0
                                ? g_strdup(name->text)
                                : g_build_filename(folder, name->text, NULL);
    if (!path_ends_in(path, ".lua"))
        reader_fail(reader, name->place, "a script's name must end in .lua");
    else if (library_text(path) == NULL && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        reader_fail(reader, name->place, "there is no script '%s'", path);
    g_autofree char *text = !reader_ok(reader)           ? NULL
                            : library_text(path) != NULL ? g_strdup(library_text(path))
                                                         : input_read(path, &reader->error);
    Doc *script = doc_new(DOC_MAP);
    script->place = name->place;
    doc_set(script, "file", doc_new_text(path));
    doc_set(script, "text", doc_new_text(text != NULL ? text : ""))->place =
        (Place){g_intern_string(path), 1, 1};
    return script;
}

bool scripts_include(Reader *reader, Doc *policy) {
    const Doc *named = doc_get(policy, "scripts");
    if (named == NULL || doc_length(named) > MOST_SCRIPTS)
        return false;
    Doc *scripts = doc_new(DOC_LIST);
    bool any = false;
    scripts->place = named->place;
    for (guint i = 0; i < doc_length(named); i++) {
        const Doc *item = doc_item(named, i);
        any |= item->type == DOC_TEXT;
        doc_append(scripts, item->type == DOC_TEXT ? load_script(reader, item) : doc_copy(item));
    }
    doc_set(policy, "scripts", scripts);
    return any;
}

void scripts_inherit(Doc *scripts, const Doc *older) {
    if (scripts == NULL || older == NULL || scripts->type != DOC_LIST || scripts->count == 0)
        return;
    for (guint i = 0, kept = 0; i < older->count; i++)
        if (find_script(scripts, script_name(older->items[i])) == scripts->count)
            doc_insert(scripts, kept++, doc_copy(older->items[i]));
}

static ScriptSource source_of_switch(Switch which) {
    static ScriptSource sources[SWITCH_COUNT];
    if (sources[which].file == NULL) {
        g_autofree char *path = g_strconcat(LIBRARY_PREFIX "scenarios/hardened/",
                                            switch_info[which].name, ".lua", NULL);
        sources[which] = (ScriptSource){g_intern_string(path), library_text(path), true};
    }
    return sources[which];
}

const char *switch_script_text(Switch which) {
    return source_of_switch(which).text;
}

static GArray *list_sources(const Case *c) {
    GArray *sources = g_array_new(FALSE, FALSE, sizeof(ScriptSource));
    const Doc *scripts = doc_get(doc_get(c->document, "policy"), "scripts");
    for (Switch which = 0; which < SWITCH_COUNT; which++) {
        if (switch_info[which].source != NULL || !policy_is_on(&c->policy, which))
            continue;
        ScriptSource source = source_of_switch(which);
        if (source.text != NULL)
            g_array_append_val(sources, source);
    }
    for (guint i = 0; scripts != NULL && i < scripts->count; i++)
        g_array_append_vals(sources,
                            &(ScriptSource){doc_get(scripts->items[i], "file")->text,
                                            doc_get(scripts->items[i], "text")->text, false},
                            1);
    return sources;
}

static Rule read_declared(Reader *reader, const DeclaredRule *declared) {
    Rule rule = declared->rule;
    if (!declared->built_in) {
        PointName hook =
            rule.point != PERIODIC_POINT ? point_name(rule.point) : (PointName){"every"};
        g_autofree char *name = g_strdup_printf("%s:%d %s", base_name(rule.script), rule.line,
                                                *hook.text != '\0' ? hook.text : "on");
        rule.name = reader_keep(reader, name);
    }
    if (declared->filter != NULL)
        read_rule_condition(reader, declared->filter, &rule);
    return rule;
}

void read_scripts(Reader *reader, Case *c, const Doc *given_flags) {
    Rules *rules = &c->policy.rules;
    g_autoptr(GArray) sources = list_sources(c);
    ScriptProgram *program = sources->len > 0 ? program_get(&lua_engine, sources, given_flags,
                                                            &c->policy, &reader->error)
                                              : NULL;
    if (program == NULL)
        return;
    const Declarations *declarations = program_declarations(program);
    rules->engine = program_engine(program);
    memcpy(rules->watched, declarations->watched, sizeof rules->watched);
    for (guint i = 0; i < declarations->taints->count; i++)
        read_taint(reader, declarations->taints->items[i]);
    Rule *items = ARENA_ARRAY(reader->arena, Rule, rules->count + declarations->rules->len + 1);
    for (size_t i = 0; i < rules->count; i++)
        items[i] = rules->items[i];
    rules->items = items;
    for (int built_in = 0; built_in <= 1; built_in++) {
        rules->count = rules->total;
        for (guint i = 0; i < declarations->rules->len; i++) {
            const DeclaredRule *declared = &g_array_index(declarations->rules, DeclaredRule, i);
            if (declared->built_in == built_in)
                items[rules->total++] = read_declared(reader, declared);
        }
    }
}

const Doc *script_flags(const Policy *policy) {
    const ScriptEngine *engine = policy->rules.engine;
    return engine != NULL ? program_declarations(program_of_engine(engine))->flags : NULL;
}

void scripts_release(const Policy *policy) {
    if (policy->rules.engine != NULL)
        program_release(program_of_engine(policy->rules.engine));
}
