#include "lang/mentions.h"

Mentions read_mentions(Reader *reader, const Doc *doc, Kinds kinds) {
    if (!reader_ok(reader))
        return (Mentions){0};
    Mention *mentions = ARENA_ARRAY(reader->arena, Mention, doc_length(doc));
    Reader again = *reader; // whose limits these names have counted against already
    again.comparisons = 0;
    for (guint i = 0; i < doc_length(doc); i++) {
        mentions[i].text = reader_keep(reader, doc_item(doc, i)->text);
        read_names_by_kind(&again, doc_item(doc, i), kinds, mentions[i].names);
    }
    reader->error = again.error;
    return (Mentions){mentions, doc_length(doc)};
}
