// Output files: replaced whole or not at all, and never one that this process has as input.
#ifndef REPORTS_OUTPUT_H
#define REPORTS_OUTPUT_H

#include "reports/error.h"

// From now on no output may replace this file, under any of its names. Scenarios, policies and
// databases that are named on the command line are protected already.
void output_protect(const char *path);

// Whether output_write would accept the path. For failing before long work.
bool output_check(const char *path, GError **error);

// Likewise for the files of a folder, which it makes. NULL passes.
bool output_check_folder(const char *folder, GError **error);

// Makes missing folders. The path "-" is standard output. A length of -1 means up to the NUL.
bool output_write(const char *path, const char *bytes, gssize length, GError **error);

bool output_make_folder_for(const char *path, GError **error);

// For what cannot be replaced, such as a log or a device.
bool output_append(const char *path, const char *bytes, size_t length, GError **error);

#endif
