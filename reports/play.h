// What `play` is about to do, and how each round went.
#ifndef REPORTS_PLAY_H
#define REPORTS_PLAY_H

#include "cluster/play/round.h"
#include "reports/format/json.h"
#include "reports/format/terminal.h"

// The finding, and the form in which it is played.
void rehearsal_append_text(GString *out, const Rehearsal *rehearsal);

// Every command, for a dry run.
void rehearsal_append_commands(GString *out, const Rehearsal *rehearsal);

void round_append_text(GString *out, const Round *round, const Palette *palette);

// `verdicts` counts the rounds by PlayVerdict.
void play_append_rate(GString *out, const int *verdicts);

// Nothing if the list is empty.
void play_append_changes(GString *out, const GPtrArray *commands);

// Members of an open object.
void rehearsal_write_json(Json *json, const Rehearsal *rehearsal, bool with_commands);

// An object in an open array.
void round_write_json(Json *json, const Round *round);

#endif
