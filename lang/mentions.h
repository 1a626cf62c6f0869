// The entries of a list of names, each by itself, so that a run can tell which matched nothing.
#ifndef LANG_MENTIONS_H
#define LANG_MENTIONS_H

#include "lang/names.h"

typedef struct {
    const char *text;
    Names names[KIND_COUNT]; // what it may mean
} Mention;

typedef struct {
    const Mention *items;
    size_t count;
} Mentions;

// Of one name or a list, which read_names or read_names_by_kind has accepted.
Mentions read_mentions(Reader *reader, const Doc *doc, Kinds kinds);

#endif
