#include "reports/play.h"

#include <inttypes.h>

#include "reports/format/escape.h"
#include "reports/observation.h"
#include "reports/verdict.h"

void rehearsal_append_text(GString *out, const Rehearsal *rehearsal) {
    const Form *form = rehearsal->form;
    if (form->finding == NULL) {
        g_string_append(out, "The model violates nothing here, so any violation counts.\n");
        return;
    }
    ESCAPE_FILL(out, ESCAPE_TERMINAL, "The model violates {} at {}.\n", form->finding,
                duration_text(form->finding_time).text);
    if (form->narrowest == NULL)
        g_string_append_printf(out, "The window is at least %s wide",
                               duration_text(form->window).text);
    else
        ESCAPE_FILL(out, ESCAPE_TERMINAL, "The window is {} wide, for {}",
                    duration_text(form->window).text, form->narrowest);
    if (form->written_window != form->window)
        g_string_append_printf(out, "; as written it is %s",
                               duration_text(form->written_window).text);
    g_string_append(out, ".\n");
    for (guint i = 0; i < form->changes->len; i++)
        ESCAPE_FILL(out, ESCAPE_TERMINAL, "  {}\n", form->changes->pdata[i]);
}

static void append_commands(GString *out, const GPtrArray *commands) {
    for (guint i = 0; i < commands->len; i++)
        ESCAPE_FILL(out, ESCAPE_TERMINAL, "  {}\n", commands->pdata[i]);
}

void rehearsal_append_commands(GString *out, const Rehearsal *rehearsal) {
    g_string_append(out, "\nTo look, and for the proxy:\n");
    append_commands(out, rehearsal->reads);
    g_string_append(out,
                    "Before each round, in which the cluster's names replace the scenario's:\n");
    for (guint i = 0; i < rehearsal->lines->len; i++) {
        const ScriptLine *line = &g_array_index(rehearsal->lines, ScriptLine, i);
        if (i > 0)
            ESCAPE_FILL(out, ESCAPE_TERMINAL, "At {}, {}{}\n", duration_text(line->time).text,
                        line->is_proxys ? "by the proxy, " : "", line->what);
        append_commands(out, line->commands);
        if (i == 0)
            g_string_append(out, "  and a deletion of each of the pool's machines that is Failed, "
                                 "marked or cordoned\n");
    }
    g_string_append_printf(out, "At %s, the end\n", duration_text(rehearsal->length).text);
    append_commands(out, rehearsal->endings);
}

void round_append_text(GString *out, const Round *round, const Palette *palette) {
    const RunRecord *history = round->observation->history;
    g_string_append_c(out, '\n');
    observation_append_text(out, round->observation, false, &no_colour);
    if (round->lateness > 0)
        g_string_append_printf(out, "  kubectl had done each step within %s\n",
                               duration_text(round->lateness).text);
    parting_append_text(out, history, round->parts ? &round->parting : NULL, palette);
    append_commands(out, round->misses);
    terminal_append_coloured(out, palette,
                             round->verdict == CONFIRMED        ? palette->bad
                             : round->verdict == NOT_REPRODUCED ? palette->good
                                                                : palette->warning,
                             play_verdict_words[round->verdict]);
    if (history->id != 0)
        g_string_append_printf(out, "; stored as run %" PRId64, history->id);
    g_string_append_c(out, '\n');
}

void play_append_rate(GString *out, const int *verdicts) {
    g_string_append_printf(
        out, "\nconfirmed in %d of %d rounds, not reproduced in %d, not reached in %d\n",
        verdicts[CONFIRMED], verdicts[CONFIRMED] + verdicts[NOT_REPRODUCED] + verdicts[NOT_REACHED],
        verdicts[NOT_REPRODUCED], verdicts[NOT_REACHED]);
}

void play_append_changes(GString *out, const GPtrArray *commands) {
    g_string_append(out, commands->len > 0 ? "\nThese changed the cluster:\n" : "");
    append_commands(out, commands);
}

void rehearsal_write_json(Json *json, const Rehearsal *rehearsal, bool with_commands) {
    const Form *form = rehearsal->form;
    g_autofree char *text = doc_to_yaml(form->document);
    json_string(json, "finding", form->finding);
    if (form->finding != NULL)
        json_integer(json, "window_ms", form->window);
    json_string(json, "form", text);
    if (!with_commands)
        return;
    g_autoptr(GPtrArray) commands = g_ptr_array_new();
    g_ptr_array_extend(commands, rehearsal->reads, NULL, NULL);
    for (guint i = 0; i < rehearsal->lines->len; i++)
        g_ptr_array_extend(commands, g_array_index(rehearsal->lines, ScriptLine, i).commands, NULL,
                           NULL);
    g_ptr_array_extend(commands, rehearsal->endings, NULL, NULL);
    json_strings(json, "commands", commands);
}

void round_write_json(Json *json, const Round *round) {
    json_open_object(json, NULL);
    json_string(json, "verdict", play_verdict_words[round->verdict]);
    json_strings(json, "misses", round->misses);
    json_integer(json, "lateness_ms", round->lateness);
    json_open_array(json, "cases");
    verdict_write_json(json, round->observation->history, (Detail){0});
    json_close_array(json);
    if (round->parts)
        parting_write_json(json, &round->parting);
    json_close_object(json);
}
