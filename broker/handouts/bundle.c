#include "broker/handouts/bundle.h"

#include "shared/base/error.h"
#include "shared/base/files.h"

#include <glob.h>
#include <string.h>
#include <sys/stat.h>

/* A machine's glibc works only with its own loader, so it stays behind. */
#define GLIBC_PARTS "^(ld-.*|lib(c|m|dl|rt|pthread|resolv|util))\\.so"

#define TERMINALS                                                                          \
    "{/usr/share,/lib}/terminfo/*/{alacritty,cygwin,foot,gnome,konsole,linux,ms-terminal," \
    "putty,rxvt,rxvt-unicode,screen,st,tmux,vt100,vt220,vte,xterm}{,-256color}"

static bool set_mode(const char *path, mode_t mode, GError **error)
{
    return chmod(path, mode) == 0 || error_from_errno(error, ERROR_UNAVAILABLE, path);
}

/* Gives the file's path, with the folders above it made. Caller frees. */
static char *make_way(const char *root, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(root, name, NULL);
    for (char *slash = path + strlen(root); slash; slash = strchr(slash + 1, '/')) {
        g_autofree char *folder = g_strndup(path, slash - path);
        if (!folder_make(folder, error) || !set_mode(folder, 0755, error))
            return NULL;
    }
    return g_steal_pointer(&path);
}

static bool add_folder(const char *root, const char *name, const char *source, GError **error)
{
    g_auto(GStrv) entries = folder_list(source, error);
    for (size_t i = 0; entries && entries[i]; i++) {
        g_autofree char *inner_name = g_build_filename(name, entries[i], NULL);
        g_autofree char *inner_source = g_build_filename(source, entries[i], NULL);
        if (!bundle_add(root, inner_name, inner_source, error))
            return false;
    }
    return entries != NULL;
}

bool bundle_add(const char *root, const char *name, const char *source, GError **error)
{
    if (g_file_test(source, G_FILE_TEST_IS_DIR))
        return add_folder(root, name, source, error);
    g_autofree char *path = make_way(root, name, error);
    return path && file_copy(source, path, error) &&
           set_mode(path, g_str_has_prefix(name, "bin/agon") ? 0755 : 0644, error);
}

bool bundle_add_installed(const char *root, const char *name, GError **error)
{
    g_autofree char *from_bin = g_build_filename("..", name, NULL);
    g_autofree char *source = installed_program(from_bin);
    return bundle_add(root, name, source, error);
}

bool bundle_add_text(const char *root, const char *name, const char *text, GError **error)
{
    g_autofree char *path = make_way(root, name, error);
    return path && file_write(path, text, strlen(text), 0644, error) && set_mode(path, 0644, error);
}

/* ldd's lines read "NAME => PATH (ADDRESS)". It has none for a static program. */
static bool add_libraries(const char *root, const char *program, GError **error)
{
    g_autofree char *listing = NULL;
    if (!g_spawn_sync(NULL, (char **)(const char *[]){"ldd", program, NULL}, NULL,
                      G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &listing, NULL,
                      NULL, error))
        return false;
    g_autoptr(GRegex) line = g_regex_new("(\\S+) => (/.*) \\(0x", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(line, listing, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *library = g_match_info_fetch(match, 1);
        g_autofree char *source = g_match_info_fetch(match, 2);
        g_autofree char *name = g_build_filename("lib/agon", library, NULL);
        if (!g_regex_match_simple(GLIBC_PARTS, library, 0, 0) &&
            !bundle_add(root, name, source, error))
            return false;
    }
    return true;
}

bool bundle_add_program(const char *root, const char *name, GError **error)
{
    g_autofree char *program = installed_program(name);
    g_autofree char *place = g_build_filename("bin", name, NULL);
    return bundle_add(root, place, program, error) && add_libraries(root, program, error);
}

bool bundle_add_terminals(const char *root, GError **error)
{
    glob_t found = {0};
    glob(TERMINALS, GLOB_BRACE, NULL, &found);
    bool is_added = true;
    for (size_t i = 0; is_added && i < found.gl_pathc; i++) {
        const char *source = found.gl_pathv[i];
        g_autofree char *name = g_strconcat("share/agon", strstr(source, "/terminfo/"), NULL);
        is_added = bundle_add(root, name, source, error);
    }
    globfree(&found);
    return is_added;
}
