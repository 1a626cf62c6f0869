// A policy's `scripts`, as YAML: `[fix.lua]`, or with the text taken in, `[{file: fix.lua, text:
// ...}]`.
#ifndef LANG_SCRIPT_KEYS_H
#define LANG_SCRIPT_KEYS_H

#include "lang/case.h"

extern const KeyType key_scripts; // only checks the form

// Takes in the text of each script that the policy names, from beside the file that names it.
// Returns whether there was one.
bool scripts_include(Reader *reader, Doc *policy);

// Puts the older scripts before these, but for those of the same names.
void scripts_inherit(Doc *scripts, const Doc *older);

// The file's name without its folder, by which a script is known.
const char *script_name(const Doc *script);

// Loads the case's scripts and those of its switches, and adds their rules to the policy's.
// `given_flags` is a map of the flags that upstream lacks.
void read_scripts(Reader *reader, Case *c, const Doc *given_flags);

// A map of the flags that the scripts declare, with their values; NULL without scripts.
const Doc *script_flags(const Policy *policy);

// The built-in script that is a switch's fix, or NULL.
const char *switch_script_text(Switch which);

// Call once for each case that has been read.
void scripts_release(const Policy *policy);

#endif
