#include "config.h"

#include "reports/output.h"

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static GHashTable *inputs; // the identities of protected files

static char *identity_of(const struct stat *file) {
    return g_strdup_printf("%ju:%ju", (uintmax_t)file->st_dev, (uintmax_t)file->st_ino);
}

void output_protect(const char *path) {
    struct stat file;
    if (stat(path, &file) != 0 || !S_ISREG(file.st_mode))
        return;
    if (inputs == NULL)
        inputs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_hash_table_add(inputs, identity_of(&file));
}

bool output_check(const char *path, GError **error) {
    struct stat file;
    if (*path == '\0')
        return fail_input(error, "the name of an output file is empty");
    if (stat(path, &file) != 0)
        return true;
    if (S_ISDIR(file.st_mode))
        return fail_input(error, "%s is a folder; name a file to write", path);
    g_autofree char *identity = identity_of(&file);
    if (inputs != NULL && g_hash_table_contains(inputs, identity))
        return fail_input(error, "%s is an input of this command; name another file to write",
                          path);
    return true;
}

bool output_make_folder_for(const char *path, GError **error) {
    g_autofree char *folder = g_path_get_dirname(path);
    return g_mkdir_with_parents(folder, 0777) == 0 ||
           fail_environment(error, "cannot make the folder %s: %s", folder, g_strerror(errno));
}

bool output_append(const char *path, const char *bytes, size_t length, GError **error) {
    FILE *file = fopen(path, "ab");
    bool written = file != NULL && fwrite(bytes, 1, length, file) == length;
    if (file != NULL && fclose(file) != 0)
        written = false;
    return written || fail_environment(error, "cannot write %s: %s", path, g_strerror(errno));
}

bool output_write(const char *path, const char *bytes, gssize length, GError **error) {
    size_t size = length < 0 ? strlen(bytes) : (size_t)length;
    if (strcmp(path, "-") == 0) {
        fwrite(bytes, 1, size, stdout);
        return true;
    }
    if (!output_check(path, error) || !output_make_folder_for(path, error))
        return false;
    struct stat old;
    bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return output_append(path, bytes, size, error);

    // A symbolic link stays, and the file behind it is replaced.
    g_autofree char *target = realpath(path, NULL);
    g_autoptr(GError) cause = NULL;
    return g_file_set_contents_full(target != NULL ? target : path, bytes, (gssize)size,
                                    G_FILE_SET_CONTENTS_CONSISTENT |
                                        G_FILE_SET_CONTENTS_ONLY_EXISTING,
                                    exists ? (int)(old.st_mode & 0777) : 0666, &cause) ||
           fail_environment(error, "cannot write %s: %s", path, cause->message);
}

bool output_check_folder(const char *folder, GError **error) {
    if (folder == NULL)
        return true;
    g_autofree char *path = g_build_filename(folder, "finding.yaml", NULL);
    return output_make_folder_for(path, error) && output_check(path, error);
}
