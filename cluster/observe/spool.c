#include "config.h"

#include "cluster/observe/spool.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

// A ticket is an offset and a length.
enum { HELD_BYTES = 8 << 20, LENGTH_BITS = 25 };

struct Spool {
    GString *held, *scratch;
    uint64_t written; // what comes before `held`
    int file;
    int failure; // errno
};

Spool *spool_new(void) {
    Spool *spool = g_new(Spool, 1);
    *spool = (Spool){g_string_new(""), g_string_new(""), .file = -1};
    return spool;
}

void spool_free(Spool *spool) {
    if (spool->file >= 0)
        (void)close(spool->file);
    g_string_free(spool->held, TRUE);
    g_string_free(spool->scratch, TRUE);
    g_free(spool);
}

static void flush(Spool *spool) {
    g_autofree char *path = NULL;
    if (spool->file < 0 && (spool->file = g_file_open_tmp(NULL, &path, NULL)) >= 0)
        (void)g_unlink(path);
    errno = spool->file < 0 ? errno : ENOSPC; // which a short write does not set
    if (spool->file < 0 ||
        write(spool->file, spool->held->str, spool->held->len) != (ssize_t)spool->held->len)
        spool->failure = errno;
    spool->written += spool->held->len;
    g_string_truncate(spool->held, 0);
}

// Its type; then its text, or its items and a byte that is no type. A map's keys follow its values.
static void pack(GString *out, const Doc *doc) {
    g_string_append_c(out, (char)doc->type);
    if (doc->type == DOC_TEXT)
        g_string_append_len(out, doc->text, (gssize)strlen(doc->text) + 1);
    for (guint i = 0; i < doc->count; i++) {
        pack(out, doc->items[i]);
        if (doc->type == DOC_MAP)
            g_string_append_len(out, doc->items[i]->key, (gssize)strlen(doc->items[i]->key) + 1);
    }
    if (doc->type >= DOC_LIST)
        g_string_append_c(out, '.');
}

static const char *unpack_text(const char **at) {
    const char *text = *at;
    *at += strlen(text) + 1;
    return text;
}

static Doc *unpack(const char **at, Place place) {
    DocType type = (DocType) * (*at)++;
    Doc *doc = type == DOC_TEXT ? doc_new_text(unpack_text(at)) : doc_new(type);
    doc->place = doc->key_place = place;
    while (type >= DOC_LIST && **at != '.') {
        Doc *item = doc_append(doc, unpack(at, place));
        item->key = type == DOC_MAP ? g_strdup(unpack_text(at)) : NULL;
    }
    *at += type >= DOC_LIST;
    return doc;
}

Ticket spool_put(Spool *spool, const Doc *object) {
    if (spool->held->len > HELD_BYTES)
        flush(spool);
    size_t start = spool->held->len;
    g_string_append_len(spool->held, (const char *)&object->place, sizeof object->place);
    pack(spool->held, object);
    assert(spool->held->len - start < 1 << LENGTH_BITS); // a document has its limits
    return (spool->written + start) << LENGTH_BITS | (spool->held->len - start);
}

Doc *spool_get(Spool *spool, Ticket ticket) {
    if (ticket == NO_TICKET)
        return NULL;
    uint64_t offset = ticket >> LENGTH_BITS;
    size_t length = ticket & ((1 << LENGTH_BITS) - 1);
    const char *at = offset >= spool->written ? spool->held->str + (offset - spool->written)
                                              : g_string_set_size(spool->scratch, length)->str;
    if (offset < spool->written && spool->failure == 0 &&
        pread(spool->file, spool->scratch->str, length, (off_t)offset) != (ssize_t)length)
        spool->failure = EIO;
    if (spool->failure != 0)
        return doc_new(DOC_MAP);
    Place place;
    memcpy(&place, at, sizeof place);
    at += sizeof place;
    return unpack(&at, place);
}

bool spool_check(const Spool *spool, GError **error) {
    if (spool->failure != 0)
        input_error(error, INPUT_ERROR_UNREADABLE, (Place){0},
                    "a long history needs a temporary file in %s: %s; set TMPDIR to another folder",
                    g_get_tmp_dir(), g_strerror(spool->failure));
    return spool->failure == 0;
}
