/* The files in a folder that could be submitted. */
#pragma once

#include "console/client/model.h"

typedef struct {
    char *path;
    int64_t saved_unix_us;
    int64_t size_bytes;
    bool is_folder;
    bool is_source; /* By its extension. */
} Candidate;

Candidate *candidate_new(const Model *model, const char *path); /* NULL unless a file or folder. */
void candidate_free(Candidate *candidate);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Candidate, candidate_free)
int64_t candidate_age_ms(const Candidate *candidate);

/* Candidate: the sources, the newest first; then the folders and then the other files, by name.
 * A folder that cannot be read has none. */
GPtrArray *candidates_in(const Model *model, const char *folder);

/* The paths of the folder's sources, the newest first, and then of its headers. Caller frees. */
GStrv sources_in(const Model *model, const char *folder);

/* The paths of what a folder holds for a problem: the sources that are not named after another
 * problem; or, if it takes a project or outputs, all the text files. Caller frees. */
GStrv sources_for_problem(const Model *model, const char *folder,
                          const Wire__ProblemSummary *problem);

/* The absolute path, with ~ for the home folder. Caller frees. */
char *folder_for_display(const char *path);
