// What the commands that judge many files share: where results go besides standard output, and
// the files that did not load. One bad file does not hide the results of the others.
#ifndef CLI_SESSION_H
#define CLI_SESSION_H

#include "cli/command.h"
#include "reports/format/ci.h"
#include "reports/store/store.h"

typedef struct {
    const Options *options;
    Results *results; // NULL with --no-db, and until session_open_outputs
    CiReport *ci;
    GPtrArray *bad_files; // their messages
    GArray *unsaved;      // of BadFile: the same, for the database
    Status status;        // so far
} Session;

Session session_new(const Options *options);
void session_clear(Session *session);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Session, session_clear)

// Call before the work, and after finding the inputs. Starts this invocation in --db, and makes
// sure that --junit can be written.
bool session_open_outputs(Session *session, GError **error);

// Complains of a file that did not load, tells CI, and raises the status.
void session_add_bad_file(Session *session, const char *path, const GError *error);

// Ends a line of totals with the number of those files, if there are any.
void session_append_bad_files(GString *out, const Session *session);

// Stores the files that did not load, and writes --junit and, on GitHub Actions, the annotations
// and the step summary.
bool session_publish(const Session *session, GError **error);

#endif
