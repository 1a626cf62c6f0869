// Where a command's results go, besides standard output.
#ifndef CLI_PUBLISH_H
#define CLI_PUBLISH_H

#include "cli/command.h"
#include "reports/format/ci.h"
#include "reports/store/store.h"

// Call before the work, and after finding the inputs. Opens --db and starts this invocation in it;
// with --no-db `*results` stays NULL. Also makes sure that --junit can be written.
bool publish_prepare(const Options *options, Results **results, GError **error);

// Complains of a file that did not load, and adds it to the report.
void publish_bad_file(CiReport *report, const char *path, const GError *error);

// Writes --junit and, on GitHub Actions, the annotations and the step summary.
bool publish_to_ci(const Options *options, const CiReport *report, GError **error);

#endif
