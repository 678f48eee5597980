/* One version of a contest's configuration: its settings, roster, languages and problems.
 *
 * Results depend on it, so it is a fact like a run. Each version that the broker takes is added to
 * the store, and the latest one there is in force whatever the organiser's files say by now. */
#pragma once

#include "broker/store/store.h"
#include "shared/package/contest_folder.h"

#include <jansson.h>

/* A problem as the organiser's files give it, before any ruling. */
typedef struct {
    Digest version; /* See problem_version. */
    GBytes *packed; /* Wire__StoredProblem */
    GArray *limits; /* Limits: its own, and then its languages'. */
    bool needs_proof;

    /* How many rulings there were when each last changed. Only later ones bear on it. */
    uint32_t version_since_ruling;
    uint32_t time_limit_since_ruling;
    uint32_t memory_limit_since_ruling;
} ProblemRecord;

typedef struct {
    ContestFolder *folder; /* Its accounts include those that every contest has. */
    GHashTable *records;   /* ProblemRecord, by the problem's id. */
} Edition;

Edition *edition_new(ContestFolder *folder); /* Takes the folder, once its files have digests. */
void edition_free(Edition *edition);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Edition, edition_free)

ProblemRecord *edition_record(const Edition *edition, const char *problem_id); /* Or NULL. */
const Problem *edition_problem(const Edition *edition, const char *id);        /* Or NULL. */

/* Gives each problem the label that it has in the store, and a new problem one that no other has
 * there. Appends a line for each that the files would label otherwise. */
void edition_keep_labels(Edition *edition, Store *store, GString *lines);
/* Frees the labels of problems that have left, for use before teams have seen any. */
void edition_forget_other_labels(const Edition *edition, Store *store);

/* As the store keeps it: {settings, accounts, languages, problems}, with no password. */
json_t *edition_to_json(const Edition *edition);

/* Adds it to the store, unless the latest version there is the same. The author may be NULL. */
void edition_store(const Edition *edition, Store *store, const char *author, int64_t now_unix_ms);

/* The latest version, whose files lie in files_dir. NULL with no error if the store has none, as
 * one of format 1 does not. Its accounts have no passwords. */
Edition *edition_load(Store *store, const char *files_dir, GError **error);
