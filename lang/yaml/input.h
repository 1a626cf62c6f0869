// Reading a user's file, and saying where in it something is wrong.
#ifndef LANG_YAML_INPUT_H
#define LANG_YAML_INPUT_H

#include <glib.h>

#include "sim/base.h"

// Every message starts with "file:line:column: " as far as those are known.
#define INPUT_ERROR (input_error_quark())
GQuark input_error_quark(void);
typedef enum {
    INPUT_ERROR_UNREADABLE,
    INPUT_ERROR_INVALID,
    INPUT_ERROR_TOO_LARGE,
    INPUT_ERROR_FOREIGN // the file is of another sort altogether, as one in a folder may be
} InputError;

enum { MAX_FILE_BYTES = 16 << 20 };

typedef struct {
    const char *file; // interned; NULL for a node that a program made
    int line, column; // from 1; 0 if unknown
} Place;

Place place_at(const char *file, const char *text, size_t offset);

// Keeps an error that is set already, so that the first one is reported.
void input_error(GError **error, InputError code, Place place, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

// In either case, as in FIX.LUA. `ending` has its dot.
bool path_ends_in(const char *path, const char *ending);

// Whether the name is a script's FILE.lua:LINE, as those of its hooks and requests are.
bool names_script_line(const char *name);

// Whether the bytes start with UTF-16's byte order mark.
bool input_is_utf16(const char *bytes);

// Appends as UTF-8 what is whole of `raw`, and removes that. `mark` is the first byte of the file.
// False if it is no UTF-16.
bool input_convert_utf16(GString *raw, char mark, GString *text);

// The text of a file of at most MAX_FILE_BYTES, as UTF-8 without a byte order mark.
char *input_read(const char *path, GError **error);

#endif
