#include "lang/library.h"

#include <glib.h>
#include <string.h>

const char *library_text(const char *path) {
    if (!g_str_has_prefix(path, LIBRARY_PREFIX))
        return NULL;
    g_autofree char *rooted = g_canonicalize_filename(path + strlen(LIBRARY_PREFIX), "/");
    const LibraryFile *file = library_files;
    while (file->path != NULL && strcmp(file->path, rooted + 1) != 0)
        file++;
    return (const char *)file->text;
}
