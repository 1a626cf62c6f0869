#include "cli/files.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "lang/yaml/input.h"
#include "reports/format/json.h"
#include "reports/output.h"

typedef struct Ancestor {
    struct stat folder;
    const struct Ancestor *parent;
} Ancestor;

static int compare_names(gconstpointer a, gconstpointer b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool is_yaml(const char *name) {
    return path_ends_in(name, ".yaml") || path_ends_in(name, ".yml");
}

static bool is_of_sort(const char *name, FileSort sort) {
    g_autofree char *unpacked =
        g_strndup(name, strlen(name) - (path_ends_in(name, ".gz") ? strlen(".gz") : 0));
    return is_yaml(name) || sort == FILES_OF_ANY_NAME ||
           (sort == FILES_OF_SCENARIOS_AND_SCRIPTS && path_ends_in(name, ".lua")) ||
           (sort == FILES_OF_DUMPS && (is_yaml(unpacked) || path_ends_in(unpacked, ".json")));
}

bool files_check_ending(const char *option, const char *path, GError **error) {
    if (path == NULL ||
        !(is_yaml(path) || g_str_has_suffix(path, ".csv") || g_str_has_suffix(path, ".db")))
        return true;
    return fail_input(error,
                      "%s would replace %s, which by its ending is an input; name another file",
                      option, path);
}

// Symbolic links can lead in a circle.
static bool is_own_ancestor(const Ancestor *self) {
    for (const Ancestor *other = self->parent; other != NULL; other = other->parent)
        if (other->folder.st_dev == self->folder.st_dev &&
            other->folder.st_ino == self->folder.st_ino)
            return true;
    return false;
}

static void add_file(GPtrArray *paths, const char *path) {
    output_protect(path);
    g_ptr_array_add(paths, g_strdup(path));
}

static bool add_folder(GPtrArray *paths, const char *path, FileSort sort, const Ancestor *self,
                       GError **error) {
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    if (folder == NULL)
        return fail_input(error, "cannot read the folder %s: %s", path, g_strerror(errno));
    g_autoptr(GPtrArray) children = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(folder)) != NULL;)
        if (name[0] != '.')
            g_ptr_array_add(children, g_build_filename(path, name, NULL));
    g_ptr_array_sort(children, compare_names);

    for (guint i = 0; i < children->len; i++) {
        const char *child = children->pdata[i];
        Ancestor inner = {.parent = self};
        if (stat(child, &inner.folder) == 0 && S_ISDIR(inner.folder.st_mode)) {
            if (!is_own_ancestor(&inner) && !add_folder(paths, child, sort, &inner, error))
                return false;
        } else if (is_of_sort(child, sort)) {
            add_file(paths, child);
        }
    }
    return true;
}

static bool find(GPtrArray *paths, const char *path, FileSort sort, GError **error) {
    static const char *const wanted[] = {".yaml or .yml file", ".yaml, .lua or .yml file",
                                         ".yaml, .json or .yml file", "file"};
    Ancestor top = {0};
    if (stat(path, &top.folder) != 0 || !S_ISDIR(top.folder.st_mode)) {
        add_file(paths, path);
        return true;
    }
    guint before = paths->len;
    return add_folder(paths, path, sort, &top, error) &&
           (paths->len > before ||
            fail_input(error, "the folder %s has no %s", path, wanted[sort]));
}

bool files_find(GPtrArray *paths, const char *path, GError **error) {
    return find(paths, path, FILES_OF_SCENARIOS, error);
}

bool files_find_with_scripts(GPtrArray *paths, const char *path, GError **error) {
    return find(paths, path, FILES_OF_SCENARIOS_AND_SCRIPTS, error);
}

static bool read_one(FileReader *reader, const char *path, GError **error) {
    if (strcmp(path, "-") == 0) {
        output_protect("/dev/stdin");
        return reader->read(reader, stdin, "standard input", error);
    }
    FILE *file = fopen(path, "rb");
    if (file == NULL)
        return fail_input(error, "%s: %s", path, g_strerror(errno));
    bool is_read = reader->read(reader, file, path, error);
    (void)fclose(file);
    return is_read;
}

bool files_read(FileReader *reader, char *const *paths, FileSort sort, GError **error) {
    for (; *paths != NULL; paths++) {
        g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
        if (!find(found, *paths, sort, error))
            return false;
        for (guint i = 0; i < found->len; i++) {
            GError *failure = NULL;
            if (read_one(reader, found->pdata[i], &failure))
                continue;
            if (!g_error_matches(failure, INPUT_ERROR, INPUT_ERROR_FOREIGN) ||
                strcmp(found->pdata[i], *paths) == 0) {
                g_propagate_error(error, failure);
                return false;
            }
            reader->pass_over(reader, failure);
            g_error_free(failure);
        }
    }
    return true;
}

void files_print_json(const char *const *paths) {
    g_autoptr(GString) text = g_string_new(NULL);
    Json json = {.out = text};
    json_open_object(&json, NULL);
    json_open_array(&json, "files");
    for (; *paths != NULL; paths++)
        json_string(&json, NULL, *paths);
    json_close_array(&json);
    json_close_object(&json);
    fputs(text->str, stdout);
}
