#include "tester/compile/entry.h"

#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/base/units.h"
#include "tester/compile/class_file.h"
#include "tester/slots/cache.h"

#include <string.h>

typedef enum { MAIN_NONE, MAIN_INHERITED, MAIN_DECLARED, MAIN_CLASSIC } MainKind;

/* A file or a class that could start the program. */
typedef struct {
    char *entry;
    char *name;          /* "b" of the file a/b.py, and of the classes a.b and a.bKt. */
    const Asset *source; /* NULL if it is not known. */
    bool is_the_jurys;
    MainKind main_kind;
} EntryCandidate;

static void candidate_free(void *data)
{
    EntryCandidate *candidate = data;
    g_free(candidate->entry);
    g_free(candidate->name);
    g_free(candidate);
}

static char *stem_of(const char *path)
{
    char *stem = g_path_get_basename(path);
    char *dot = strrchr(stem, '.');
    if (dot)
        *dot = '\0';
    return stem;
}

static void add_files(GPtrArray *candidates, const Sources *sources)
{
    for (char **name = sources->names; *name; name++) {
        const Asset *file = asset_list_find(sources->files, *name + strlen("./"));
        EntryCandidate candidate = {g_strdup(*name), stem_of(*name), file,
                                    sources_is_the_jurys(sources, file), MAIN_CLASSIC};
        g_ptr_array_add(candidates, g_memdup2(&candidate, sizeof candidate));
    }
}

static void add_ancestor(GPtrArray *ancestors, GHashTable *classes, const char *name)
{
    ClassFile *class = g_hash_table_lookup(classes, name);
    if (class && !g_ptr_array_find(ancestors, class, NULL))
        g_ptr_array_add(ancestors, class);
}

static MainKind find_main(GHashTable *classes, const ClassFile *class)
{
    if (class->has_classic_main)
        return MAIN_CLASSIC;
    if (class->has_static_main || (class->has_instance_main && class->is_constructible))
        return MAIN_DECLARED;
    g_autoptr(GPtrArray) ancestors = g_ptr_array_new();
    add_ancestor(ancestors, classes, class->name);
    for (guint i = 0; i < ancestors->len; i++) {
        const ClassFile *ancestor = ancestors->pdata[i];
        bool has_static = ancestor->has_classic_main || ancestor->has_static_main;
        if ((has_static && !ancestor->is_interface) ||
            (ancestor->has_instance_main && class->is_constructible))
            return MAIN_INHERITED;
        add_ancestor(ancestors, classes, ancestor->parent);
        for (guint j = 0; j < ancestor->interfaces->len; j++)
            add_ancestor(ancestors, classes, ancestor->interfaces->pdata[j]);
    }
    return MAIN_NONE;
}

/* A source need not lie in its package's folder, but of two with one name, that one is meant. */
static const Asset *find_source(const Sources *sources, const ClassFile *class)
{
    g_autofree char *stem = stem_of(*class->source_name ? class->source_name : class->name);
    g_autofree char *package = g_path_get_dirname(class->name);
    const Asset *source = NULL;
    for (char **name = sources->names; *name; name++) {
        const char *path = *name + strlen("./");
        g_autofree char *other_stem = stem_of(path);
        g_autofree char *folder = g_path_get_dirname(path);
        if (strcmp(stem, other_stem) == 0 && (!source || strcmp(folder, package) == 0))
            source = asset_list_find(sources->files, path);
    }
    return source;
}

static void add_class(GPtrArray *candidates, const Sources *sources, const ClassFile *class,
                      MainKind main_kind)
{
    const Asset *source = find_source(sources, class);
    EntryCandidate candidate = {g_strdelimit(g_strdup(class->name), "/", '.'), stem_of(class->name),
                                source, sources_is_the_jurys(sources, source), main_kind};
    if (g_str_has_suffix(candidate.name, "Kt"))
        candidate.name[strlen(candidate.name) - strlen("Kt")] = '\0';
    g_ptr_array_add(candidates, g_memdup2(&candidate, sizeof candidate));
}

static void add_classes(GPtrArray *candidates, const Sources *sources, const char *folder)
{
    g_autoptr(GPtrArray) paths = cache_list_files(folder);
    g_autoptr(GPtrArray) classes = g_ptr_array_new_with_free_func((GDestroyNotify)class_file_free);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        g_autoptr(GBytes) code =
            g_str_has_suffix(path, ".class") ? file_read(path, 64 * MIB, NULL) : NULL;
        ClassFile *class = code ? class_file_read(code) : NULL;
        if (!class)
            continue;
        g_ptr_array_add(classes, class);
        g_hash_table_insert(by_name, class->name, class);
    }
    for (guint i = 0; i < classes->len; i++) {
        MainKind main_kind = find_main(by_name, classes->pdata[i]);
        if (main_kind != MAIN_NONE)
            add_class(candidates, sources, classes->pdata[i], main_kind);
    }
}

/* Higher is better, and 0 is an unusual name. A package that names its entry has it copied as
 * grader, so among files that name comes first. An author's class Grader is rather a helper. */
static int rank_name(EntryRule rule, const EntryCandidate *candidate)
{
    if (g_ascii_strcasecmp(candidate->name, "grader") == 0)
        return rule == ENTRY_FILE || candidate->is_the_jurys ? 4 : 1;
    if (strcmp(candidate->name, "__main__") == 0)
        return 3;
    return g_ascii_strcasecmp(candidate->name, "main") == 0 ? 2 : 0;
}

/* A file of the jury's with an unusual name may be a library. */
static int rank_owner(EntryRule rule, const EntryCandidate *candidate)
{
    if (!candidate->is_the_jurys)
        return 1;
    return rank_name(rule, candidate) ? 2 : 0;
}

/* Kotlin names the class of sum.kt SumKt. */
static bool is_named_like_source(const EntryCandidate *candidate)
{
    g_autofree char *stem = candidate->source ? stem_of(candidate->source->name) : NULL;
    return stem && g_ascii_strcasecmp(stem, candidate->name) == 0;
}

static int rank_main(EntryRule rule, const EntryCandidate *candidate)
{
    return (int)candidate->main_kind;
}

static int rank_nesting(EntryRule rule, const EntryCandidate *candidate)
{
    return rule == ENTRY_FILE || !strchr(candidate->name, '$');
}

static void keep_best(GPtrArray *candidates, EntryRule rule,
                      int (*rank)(EntryRule, const EntryCandidate *))
{
    int best = 0;
    for (guint i = 0; i < candidates->len; i++)
        best = MAX(best, rank(rule, candidates->pdata[i]));
    for (guint i = candidates->len; i-- > 0;)
        if (rank(rule, candidates->pdata[i]) < best)
            g_ptr_array_remove_index(candidates, i);
}

/* Beside the class that a source is named after, its other classes are helpers. */
static void drop_helpers(GPtrArray *candidates)
{
    g_autoptr(GHashTable) sources = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < candidates->len; i++) {
        const EntryCandidate *candidate = candidates->pdata[i];
        if (is_named_like_source(candidate))
            g_hash_table_add(sources, (void *)candidate->source);
    }
    for (guint i = candidates->len; i-- > 0;) {
        const EntryCandidate *candidate = candidates->pdata[i];
        if (g_hash_table_contains(sources, candidate->source) && !is_named_like_source(candidate))
            g_ptr_array_remove_index(candidates, i);
    }
}

char *entry_find(EntryRule rule, const Sources *sources, const char *compiled_dir, GError **error)
{
    g_autoptr(GPtrArray) candidates = g_ptr_array_new_with_free_func(candidate_free);
    if (rule == ENTRY_JVM_MAIN)
        add_classes(candidates, sources, compiled_dir);
    else
        add_files(candidates, sources);
    keep_best(candidates, rule, rank_owner);
    drop_helpers(candidates);
    keep_best(candidates, rule, rank_main);
    keep_best(candidates, rule, rank_name);
    keep_best(candidates, rule, rank_nesting);

    /* Two of a usual name differ in their folder or their ending, and the first will do. */
    if (candidates->len == 1 || (candidates->len > 1 && rank_name(rule, candidates->pdata[0])))
        return g_strdup(((const EntryCandidate *)candidates->pdata[0])->entry);
    if (rule == ENTRY_FILE)
        error_set(error, ERROR_REFUSED,
                  "There are several files; call the one that starts the program main.");
    else if (candidates->len)
        error_set(error, ERROR_REFUSED,
                  "Several classes have a main method; call the right one Main.");
    else
        error_set(error, ERROR_REFUSED,
                  "No class has the method `public static void main(String[])`.");
    return NULL;
}
