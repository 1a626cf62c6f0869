// A policy's `rules`, as YAML. Private to this folder.
#ifndef LANG_RULE_KEYS_H
#define LANG_RULE_KEYS_H

#include "lang/yaml/reader.h"
#include "model/policy/rules.h"

extern const KeyType key_rules; // Rules
extern const Key rule_keys[];

// Lets a list of rules serve any scenario. `rules` may be NULL.
void rules_make_optional(Doc *rules);

// Appends the `older` rules that `rules` does not replace by name, so the newer ones are asked
// first. An empty list stays empty. Either may be NULL.
void rules_inherit(Doc *rules, const Doc *older);

// For the caller to free, separated by `|`.
char *decision_words(void);

// The rule has its point already.
void read_rule_condition(Reader *reader, const Doc *doc, Rule *rule);

// Once all are there: lists the rules by hook, and adds the informers that they need.
void index_rules(Reader *reader, Rules *rules);

#endif
