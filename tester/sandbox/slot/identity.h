/* Whose rights a slot and its jobs have. */
#pragma once

#include <sys/stat.h>
#include <sys/types.h>

#include "tester/sandbox/sandbox.h"

typedef struct {
    uid_t uid; /* Of the jobs. */
    gid_t gid;
    bool is_from_root; /* Otherwise the ids are the caller's, and nothing below changes them. */
    int pass_key;      /* The one capability that jobs keep, or 0 for none. */
} JobUser;

JobUser identity_choose(const SandboxConfig *config);

/* Gives ids to the new user namespace of a child. */
bool identity_map(const JobUser *identity, pid_t child, SandboxError *error);

/* Makes the jobs' ids the real ids of the slot. It starts raised. */
bool identity_adopt(const JobUser *identity, SandboxError *error);

/* Lets jobs pass through root's folders, for a toolchain that lies in one and cannot be mounted
 * elsewhere. Landlock then stands between them and root's files as it does for any other user. */
void identity_grant_passage(JobUser *identity);

void identity_raise(const JobUser *identity);
void identity_lower(const JobUser *identity);

/* Gives up root for good. */
bool identity_drop(const JobUser *identity);

/* Whether a job's ids let it read this file, or list and enter this folder. */
bool identity_may_read(const JobUser *identity, const struct stat *status);
