/* One version of a contest's configuration: its settings, roster, languages and problems.
 *
 * Results depend on it, so it is a fact like a run. Each version that the broker takes is added to
 * the store, and the latest one there is in force whatever the organiser's files say by now. */
#pragma once

#include "broker/store/store.h"
#include "shared/package/contest_files.h"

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
    ContestFiles *files; /* Its accounts include those that every contest has. */
    GHashTable *records; /* ProblemRecord, by the problem's id. */
} Config;

Config *config_new(ContestFiles *files); /* Takes the folder, once its files have digests. */
void config_free(Config *config);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Config, config_free)

ProblemRecord *config_record(const Config *config, const char *problem_id); /* Or NULL. */
const Problem *config_problem(const Config *config, const char *id);        /* Or NULL. */

/* Gives each problem the label that it has in the store, and a new problem one that no other has
 * there. Appends a line for each that the files would label otherwise. */
void config_keep_labels(Config *config, Store *store, GString *lines);
/* Frees the labels of problems that have left, for use before teams have seen any. */
void config_forget_other_labels(const Config *config, Store *store);

/* As the store keeps it: {settings, accounts, languages, problems}, with no password. */
json_t *config_to_json(const Config *config);

/* Adds it to the store, unless the latest version there is the same. The author may be NULL. */
void config_store(const Config *config, Store *store, const char *author, int64_t now_unix_ms);

/* The latest version, whose files lie in files_dir. NULL with no error if the store has none, as
 * one of format 1 does not. Its accounts have no passwords. */
Config *config_load(Store *store, const char *files_dir, GError **error);
