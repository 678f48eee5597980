#include "console/contestant/sources.h"

#include "console/client/submission.h"
#include "shared/base/files.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>

Candidate *candidate_new(const Model *model, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !(S_ISREG(status.st_mode) || S_ISDIR(status.st_mode)))
        return NULL;
    Candidate *candidate = g_new(Candidate, 1);
    *candidate = (Candidate){
        .path = g_strdup(path),
        .saved_unix_us = status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000,
        .size_bytes = status.st_size,
        .is_folder = S_ISDIR(status.st_mode),
        .is_source = S_ISREG(status.st_mode) &&
                     language_guess(model->languages, (const char *[]){path, NULL}),
    };
    return candidate;
}

void candidate_free(Candidate *candidate)
{
    g_free(candidate->path);
    g_free(candidate);
}

int64_t candidate_age_ms(const Candidate *candidate)
{
    return (g_get_real_time() - candidate->saved_unix_us) / US_PER_MS;
}

/* The sort is stable, so what this calls equal stays in the order of names. */
static int compare_candidates(const void *a, const void *b)
{
    const Candidate *x = *(Candidate *const *)a;
    const Candidate *y = *(Candidate *const *)b;
    if (x->is_source && y->is_source)
        return (x->saved_unix_us < y->saved_unix_us) - (x->saved_unix_us > y->saved_unix_us);
    return x->is_source != y->is_source ? y->is_source - x->is_source : y->is_folder - x->is_folder;
}

GPtrArray *candidates_in(const Model *model, const char *folder)
{
    GPtrArray *candidates = g_ptr_array_new_with_free_func((GDestroyNotify)candidate_free);
    g_auto(GStrv) names = folder_list(folder, NULL);
    for (size_t i = 0; names && names[i]; i++) {
        g_autofree char *path = g_build_filename(folder, names[i], NULL);
        Candidate *candidate = candidate_new(model, strcmp(folder, ".") == 0 ? names[i] : path);
        if (candidate)
            g_ptr_array_add(candidates, candidate);
    }
    g_ptr_array_sort(candidates, compare_candidates);
    return candidates;
}

static bool is_code(const Candidate *file)
{
    return file->is_source || (!file->is_folder && (g_str_has_suffix(file->path, ".h") ||
                                                    g_str_has_suffix(file->path, ".hpp")));
}

GStrv sources_in(const Model *model, const char *folder)
{
    g_autoptr(GPtrArray) all = candidates_in(model, folder);
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    for (guint i = 0; i < all->len; i++)
        if (is_code(all->pdata[i]))
            g_strv_builder_add(paths, ((const Candidate *)all->pdata[i])->path);
    return g_strv_builder_end(paths);
}

/* What has been built from a project lies in its folder too. */
static bool is_text(const Candidate *file)
{
    g_auto(Descriptor) fd = file->is_folder ? -1 : open(file->path, O_RDONLY | O_CLOEXEC);
    g_autoptr(GBytes) head = fd >= 0 ? file_read_part(fd, 0, 4 * KIB) : NULL;
    return head && strlen(g_bytes_get_data(head, NULL)) == g_bytes_get_size(head);
}

GStrv sources_for_problem(const Model *model, const char *folder,
                          const Wire__ProblemSummary *problem)
{
    g_autoptr(GPtrArray) all = candidates_in(model, folder);
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    for (guint i = 0; i < all->len; i++) {
        const Candidate *file = all->pdata[i];
        const Wire__ProblemSummary *named = submission_guess_problem(model, file->path);
        bool is_anothers = named && named != problem && file->is_source;
        if (*problem->fixed_language ? is_text(file) : is_code(file) && !is_anothers)
            g_strv_builder_add(paths, file->path);
    }
    return g_strv_builder_end(paths);
}

char *folder_for_display(const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    const char *home = g_getenv("HOME");
    const char *rest =
        home && *home && g_str_has_prefix(absolute, home) ? absolute + strlen(home) : NULL;
    return rest && (!*rest || *rest == '/') ? g_strconcat("~", rest, NULL)
                                            : g_steal_pointer(&absolute);
}
