/* A contest folder, as the organiser wrote it. */
#pragma once

#include "shared/contest/settings.h"
#include "shared/package/verify_data.h"

typedef struct {
    Settings *settings;
    GPtrArray *accounts;   /* Account, as teams.csv lists them. */
    GPtrArray *languages;  /* Language: all of them, since jury programs may use any. */
    GPtrArray *problems;   /* Problem, in the contest's order, each with tests. */
    unsigned defect_count; /* Of the mistakes found, those that are in these problems. */
} ContestFiles;

bool contest_files_are_at(const char *path); /* Whether it looks like one, sound or not. */

/* Never NULL: it holds all that was sound. Use it only if no error was found. */
ContestFiles *contest_files_load(const char *path, Findings *findings);
/* The same, but a problem with a mistake is in it too, with its `defect`. */
ContestFiles *contest_files_load_with_defects(const char *path, Findings *findings);
void contest_files_free(ContestFiles *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ContestFiles, contest_files_free)

/* The built-in languages, changed by the languages.yaml of the contest that the path is or, as
 * problems/ or problems/ID, lies in. */
GPtrArray *contest_files_languages(const char *path, Findings *findings);

/* A problem that is still to be read, with what problems.yaml says of it. */
typedef struct {
    char *id;
    char *path;
    char *label;
    char *name;            /* Or NULL. */
    char *color;           /* Or NULL. */
    int64_t time_limit_ms; /* Or 0, as are the other limits. */
    int64_t memory_kib;
    int64_t output_bytes;
    int64_t source_bytes;
    bool checker_accepts_anything;
    uint32_t ordinal;
    char *listed_in; /* The problems.yaml that lists it, or NULL. */
    unsigned line;
} ProblemEntry;

/* The problems of a contest folder, of a folder of packages, or the one that the path is. A package
 * that lies in a contest gets that contest's entry. Folders that are not packages are passed over.
 */
GPtrArray *problem_entries_find(const char *path, Findings *findings);

/* The package with the entry applied. NULL if it has a mistake, or no time limit and no pending
 * step that gives one. */
Problem *problem_entry_load(const ProblemEntry *entry, const GPtrArray *languages,
                            Findings *findings);
/* The same, and fills in what `agon verify` needs. */
Problem *problem_entry_load_for_verify(const ProblemEntry *entry, const GPtrArray *languages,
                                       VerifyData *verify_data, Findings *findings);
