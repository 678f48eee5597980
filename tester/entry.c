#include "tester/entry.h"

#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/base/units.h"
#include "tester/cache.h"
#include "tester/class_file.h"

#include <string.h>

static void add_main_classes(GPtrArray *classes, const char *folder)
{
    g_autoptr(GPtrArray) paths = cache_list_files(folder);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        g_autoptr(GBytes) code =
            g_str_has_suffix(path, ".class") ? file_read(path, 64 * MIB, NULL) : NULL;
        if (!code || !class_file_has_main(code))
            continue;
        const char *name = path + strlen(folder) + 1;
        char *class = g_strndup(name, strlen(name) - strlen(".class"));
        g_ptr_array_add(classes, g_strdelimit(class, "/", '.'));
    }
}

/* "b" of both the file "a/b.py" and the class "a.b". */
static char *bare_name(EntryRule rule, const char *name)
{
    const char *dot = strrchr(name, '.');
    if (rule == ENTRY_JVM_MAIN)
        return g_strdup(dot ? dot + 1 : name);
    g_autofree char *stem = g_strndup(name, dot ? (size_t)(dot - name) : strlen(name));
    return g_path_get_basename(stem);
}

static const char *find_named(EntryRule rule, const GPtrArray *candidates, const char *wanted)
{
    for (guint i = 0; i < candidates->len; i++) {
        g_autofree char *name = bare_name(rule, candidates->pdata[i]);
        if (g_ascii_strcasecmp(name, wanted) == 0)
            return candidates->pdata[i];
    }
    return NULL;
}

/* A class is taken to be the jury's if one of its files is named after it. */
static bool is_the_jurys(EntryRule rule, const char *name, const Program *include)
{
    if (rule == ENTRY_FILE)
        return include && asset_list_find(include->files, name + strlen("./"));
    g_autofree char *class = bare_name(rule, name);
    for (guint i = 0; include && i < include->files->len; i++) {
        g_autofree char *stem =
            bare_name(ENTRY_FILE, ((const Asset *)include->files->pdata[i])->name);
        g_autofree char *kotlins = g_strconcat(stem, "Kt", NULL);
        if (strcmp(class, stem) == 0 || g_ascii_strcasecmp(class, kotlins) == 0)
            return true;
    }
    return false;
}

/* NULL unless exactly one is the author's. */
static const char *find_only_own(EntryRule rule, char *const *names, size_t count,
                                 const Program *include)
{
    const char *own = NULL;
    for (size_t i = 0; i < count; i++) {
        if (is_the_jurys(rule, names[i], include))
            continue;
        if (own)
            return NULL;
        own = names[i];
    }
    return own;
}

static const char *choose(EntryRule rule, const GPtrArray *candidates, char *const *source_names,
                          const Program *include)
{
    if (candidates->len == 1)
        return candidates->pdata[0];
    static const char *const usual_names[] = {"grader", "GraderKt", "main", "MainKt", "__main__"};
    const char *choice = NULL;
    for (size_t i = 0; !choice && i < G_N_ELEMENTS(usual_names); i++)
        choice = find_named(rule, candidates, usual_names[i]);
    if (!choice)
        choice = find_only_own(rule, (char *const *)candidates->pdata, candidates->len, include);
    const char *source =
        find_only_own(ENTRY_FILE, source_names, g_strv_length((char **)source_names), include);
    if (choice || !source)
        return choice;
    g_autofree char *stem = bare_name(ENTRY_FILE, source);
    return find_named(rule, candidates, stem);
}

char *entry_find(EntryRule rule, char *const *source_names, const Program *include,
                 const char *compiled_dir, GError **error)
{
    g_autoptr(GPtrArray) candidates = g_ptr_array_new_with_free_func(g_free);
    if (rule == ENTRY_JVM_MAIN)
        add_main_classes(candidates, compiled_dir);
    for (size_t i = 0; rule == ENTRY_FILE && source_names[i]; i++)
        g_ptr_array_add(candidates, g_strdup(source_names[i]));

    const char *choice = choose(rule, candidates, source_names, include);
    if (choice)
        return g_strdup(choice);
    const char *reason =
        rule == ENTRY_FILE ? "There are several files; call the one that starts the program main."
        : candidates->len  ? "Several classes have a main method; call the right one Main."
                           : "No class has the method `public static void main(String[])`.";
    error_set(error, ERROR_REFUSED, "%s", reason);
    return NULL;
}
