// Objects and other values, between the model and Lua. Private to this folder.
//
// An object is a copy, whose members are its kind's fields, with `_` for `-`. Times are seconds.
// The functions that read an argument raise an error for a wrong one.
#ifndef LANG_SCRIPT_VALUES_H
#define LANG_SCRIPT_VALUES_H

#include "lang/script/host.h"

void values_open(lua_State *lua);

void push_object(lua_State *lua, const Object *object); // nil for NULL
Object *check_object(lua_State *lua, int index);
Object *check_object_of(lua_State *lua, int index, Kind kind);

// From a name, or from an object that has one of this kind, as a machine has a node. False if it
// has none, as a pending pod has no node.
bool check_name(lua_State *lua, int index, Kind kind, Name *name);

Kind check_kind(lua_State *lua, int index);

// The index of the word among `words`, which `|` separates.
uint32_t check_word(lua_State *lua, int index, const char *what, const char *words);

// The same for a table whose rows start with their name.
#define CHECK_ROW(lua, index, what, table, count)                                                  \
    check_row((lua), (index), (what), (table), sizeof *(table), (count))
uint32_t check_row(lua_State *lua, int index, const char *what, const void *table, size_t row_size,
                   size_t count);

int32_t check_count(lua_State *lua, int index, const char *what);

void push_seconds(lua_State *lua, Duration duration);
Duration check_duration(lua_State *lua, int index); // seconds, or a text such as "5m"

void push_error(lua_State *lua, ApiError error); // nil for API_OK
ApiError check_error(lua_State *lua, int index);

// Raises an error unless the process has an informer for each of these.
void check_watched(lua_State *lua, Kinds kinds);

#endif
