#include "lang/script/values.h"

#include <math.h>
#include <string.h>

#include "lang/yaml/syntax.h"
#include "lang/yaml/vocabulary.h"
#include "model/kube/lister.h"
#include "model/objects/words.h"

enum { LARGEST_COUNT = UINT16_MAX };
#define LONGEST_DURATION (3650 * DAY)

static const char metatable_key; // its address

uint32_t check_word(lua_State *lua, int index, const char *what, const char *words) {
    size_t length = 0;
    const char *word = luaL_checklstring(lua, index, &length);
    uint32_t at = 0;
    for (const char *rest = words;; at++) {
        size_t known = strcspn(rest, "|");
        if (known == length && memcmp(rest, word, length) == 0)
            return at;
        if (rest[known] == '\0')
            return (uint32_t)sandbox_unknown(lua, what, word, g_strdup(words));
        rest += known + 1;
    }
}

uint32_t check_row(lua_State *lua, int index, const char *what, const void *table, size_t row_size,
                   size_t count) {
    const char *word = luaL_checkstring(lua, index);
    size_t row = find_row(word, table, row_size, count);
    if (row == count)
        sandbox_unknown(lua, what, word, row_words(table, row_size, count));
    return (uint32_t)row;
}

Kind check_kind(lua_State *lua, int index) {
    Kind kind = (Kind)CHECK_ROW(lua, index, "kind", kind_info, KIND_COUNT);
    if (kind == KIND_VM)
        luaL_error(lua, "no API server knows a VM; ask cloud.status");
    return kind;
}

void push_error(lua_State *lua, ApiError error) {
    lua_pushstring(lua, error != API_OK ? api_error_words[error] : NULL);
}

ApiError check_error(lua_State *lua, int index) {
    return lua_isnoneornil(lua, index)
               ? API_OK
               : (ApiError)CHECK_ROW(lua, index, "error", api_error_words, API_ERROR_COUNT);
}

int32_t check_count(lua_State *lua, int index, const char *what) {
    int is_whole = false;
    lua_Integer count = lua_tointegerx(lua, index, &is_whole);
    if (!is_whole || count < 0 || count > LARGEST_COUNT)
        luaL_error(lua, "%s must be a whole number from 0 to %d", what, LARGEST_COUNT);
    return (int32_t)count;
}

void push_seconds(lua_State *lua, Duration duration) {
    if (duration % SECOND == 0)
        lua_pushinteger(lua, duration / SECOND);
    else
        lua_pushnumber(lua, (double)duration / SECOND);
}

static Duration check_seconds(lua_State *lua, int index) {
    double milliseconds = round(lua_tonumber(lua, index) * SECOND);
    if (!lua_isnumber(lua, index) || !(fabs(milliseconds) <= (double)LONGEST_DURATION))
        luaL_error(lua, "a number of seconds is needed here, of at most ten years");
    return (Duration)milliseconds;
}

Duration check_duration(lua_State *lua, int index) {
    Duration duration = 0;
    if (lua_type(lua, index) != LUA_TSTRING)
        return GREATER(check_seconds(lua, index), 0);
    const char *problem = parse_duration(lua_tostring(lua, index), &duration);
    if (problem != NULL)
        luaL_error(lua, "'%s' is no duration: %s", lua_tostring(lua, index), problem);
    return CLAMP(duration, 0, LONGEST_DURATION);
}

void push_object(lua_State *lua, const Object *object) {
    if (object == NULL) {
        lua_pushnil(lua);
        return;
    }
    object_copy(lua_newuserdatauv(lua, kind_info[object->kind].size, 0), object);
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &metatable_key);
    lua_setmetatable(lua, -2);
}

// The sandbox lets a script hold no other userdata.
Object *check_object(lua_State *lua, int index) {
    if (lua_type(lua, index) != LUA_TUSERDATA)
        luaL_error(lua, "an object is needed here, not %s", luaL_typename(lua, index));
    return lua_touserdata(lua, index);
}

Object *check_object_of(lua_State *lua, int index, Kind kind) {
    Object *object = check_object(lua, index);
    if (object->kind != kind)
        luaL_error(lua, "a %s is needed here, not a %s", kind_info[kind].name,
                   kind_info[object->kind].name);
    return object;
}

void check_watched(lua_State *lua, Kinds kinds) {
    const Process *process = host_process(lua);
    const char *name = actor_info[process_actor[process->program->id]].name;
    Kinds missing = kinds & (Kinds)~process->watched;
    const char *kind = missing != 0 ? kind_info[__builtin_ctz(missing)].name : NULL;
    if (kind != NULL)
        luaL_error(lua, "%s has no informer for kind %s; add watch(\"%s\", \"%s\") at the top",
                   name, kind, name, kind);
}

bool check_name(lua_State *lua, int index, Kind kind, Name *name) {
    Process *process = host_process(lua);
    if (lua_type(lua, index) == LUA_TSTRING)
        return name_parse(process->spec, kind, lua_tostring(lua, index), name);
    const Object *object = check_object(lua, index);
    if (!kinds_are_related(object->kind, kind))
        luaL_error(lua, "a %s has no %s", kind_info[object->kind].name, kind_info[kind].name);
    return related_name(&process->cache, object, kind, name);
}

static bool spells(const char *member, const char *field) {
    for (; *field != '\0'; member++, field++)
        if (*member != (*field == '-' ? '_' : *field))
            return false;
    return *member == '\0';
}

static const Field *check_field(lua_State *lua, Kind kind, const char *member) {
    Fields fields = fields_of(kind);
    for (const Field *field = fields.items; field < fields.items + fields.count; field++) {
        if (!spells(member, field->name))
            continue;
        if (field->truth_only)
            luaL_error(lua, "no controller can know a %s's %s", kind_info[kind].name, member);
        return field;
    }
    char *rows = ROW_WORDS(fields.items, fields.count), *known = g_strconcat("name|", rows, NULL);
    g_free(rows);
    char what[40];
    g_snprintf(what, sizeof what, "%s field", kind_info[kind].name);
    sandbox_unknown(lua, what, member, g_strdelimit(known, "-", '_'));
    return NULL;
}

static void push_set(lua_State *lua, const char *const *words, uint64_t members) {
    lua_newtable(lua);
    for (; members != 0; members &= members - 1) {
        lua_pushboolean(lua, true);
        lua_setfield(lua, -2, words[__builtin_ctzll(members)]);
    }
}

static void push_deletions(lua_State *lua, const ClusterSpec *spec, const DeletionList *list) {
    lua_newtable(lua);
    for (size_t i = 0; list != NULL && i < list->count; i++) {
        lua_pushboolean(lua, true);
        lua_setfield(lua, -2, name_text(spec, KIND_MACHINE, list->entries[i].machine).text);
    }
}

static void push_value(lua_State *lua, const ClusterSpec *spec, const Field *field, Value value) {
    switch (field->type) {
    case VALUE_BOOLEAN:
        lua_pushboolean(lua, value.number != 0);
        break;
    case VALUE_COUNT:
        lua_pushinteger(lua, value.number);
        break;
    case VALUE_WORD:
    case VALUE_ACTOR:
    case VALUE_PRESERVE:
        lua_pushstring(lua, value_word(spec, field, value));
        break;
    case VALUE_STAMP:
        if (stamp_is_time((Stamp)value.number))
            push_seconds(lua, stamp_time((Stamp)value.number));
        else
            lua_pushnil(lua);
        break;
    case VALUE_NAME:
        lua_pushstring(
            lua, value.number != 0 ? name_text(spec, field->named, value_name(value)).text : NULL);
        break;
    case VALUE_TAINTS:
        push_set(lua, spec->taint_keys, (uint64_t)value.number);
        break;
    case VALUE_CONDITIONS:
        push_set(lua, spec->condition_types, (uint64_t)value.number);
        break;
    case VALUE_DELETIONS:
        push_deletions(lua, spec, value.deletions);
        break;
    }
}

static int get_member(lua_State *lua) {
    const Object *object = lua_touserdata(lua, 1);
    const char *member = luaL_checkstring(lua, 2);
    Process *process = host_process(lua);
    if (strcmp(member, "name") == 0) {
        lua_pushstring(lua, name_text(process->spec, object->kind, object->name).text);
    } else if (strcmp(member, "exists") == 0) {
        lua_pushboolean(lua, object->version != 0);
    } else {
        const Field *field = check_field(lua, object->kind, member);
        if (field->counted != 0) {
            check_watched(lua, field->counted);
            lister_view(process, (Kind)__builtin_ctz(field->counted), EVERY_NAME);
        }
        push_value(lua, process->spec, field, field_read(field, &process->cache, object));
    }
    return 1;
}

static int64_t check_value(lua_State *lua, int index, const Field *field) {
    const ClusterSpec *spec = host_process(lua)->spec;
    bool is_blank = lua_isnil(lua, index) ||
                    (lua_type(lua, index) == LUA_TSTRING && *lua_tostring(lua, index) == '\0');
    switch (field->type) {
    case VALUE_BOOLEAN:
        luaL_checktype(lua, index, LUA_TBOOLEAN);
        return lua_toboolean(lua, index);
    case VALUE_STAMP:
        return is_blank ? NO_STAMP : stamp_at(check_seconds(lua, index));
    case VALUE_WORD:
        return is_blank && *field->words[0] == '\0'
                   ? 0
                   : CHECK_ROW(lua, index, field->name, field->words, field->word_count);
    case VALUE_PRESERVE:
        return is_blank ? PRESERVE_ABSENT
                        : CHECK_ROW(lua, index, field->name, spec->preserve_values,
                                    PRESERVE_FIRST_INVALID);
    default:
        return check_count(lua, index, field->name);
    }
}

static int set_member(lua_State *lua) {
    Object *object = lua_touserdata(lua, 1);
    const char *member = luaL_checkstring(lua, 2);
    const Field *field =
        strcmp(member, "name") != 0 ? check_field(lua, object->kind, member) : NULL;
    if (field == NULL || field->size == 0)
        return luaL_error(lua, "a %s's %s cannot be set%s", kind_info[object->kind].name, member,
                          field != NULL && field->type == VALUE_TAINTS ? "; use set_taint" : "");
    field_write(field, object, (Value){check_value(lua, 3, field)});
    return 0;
}

static int name_object(lua_State *lua) {
    const Object *object = lua_touserdata(lua, 1);
    lua_pushstring(lua, name_text(host_process(lua)->spec, object->kind, object->name).text);
    return 1;
}

// Two copies are equal if they are of one object, whatever their versions.
static int compare_objects(lua_State *lua) {
    const Object *a = lua_touserdata(lua, 1), *b = lua_touserdata(lua, 2);
    lua_pushboolean(lua, a->kind == b->kind && name_equal(a->name, b->name));
    return 1;
}

void values_open(lua_State *lua) {
    static const luaL_Reg methods[] = {{"__index", get_member},
                                       {"__newindex", set_member},
                                       {"__tostring", name_object},
                                       {"__eq", compare_objects},
                                       {0}};
    lua_newtable(lua);
    luaL_setfuncs(lua, methods, 0);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &metatable_key);
}
