/* The scratch copy in which a contest is rehearsed: state/rehearsal/, with links to the organiser's
 * files and a store of its own. It has the contest's key and accounts, so testers come to it by
 * themselves, and another id, so nothing crosses between the two. */
#pragma once

#include "broker/folder/contest_folder.h"
#include "shared/base/files.h"

typedef struct {
    Descriptor lock; /* Of the real contest, which cannot be served meanwhile. */
    TemporaryFolder *folder;
    ContestFolder *contest_folder;
    GPtrArray *cast; /* Account: a simulated team for each of the roster's, up to 100. */
    uint32_t roster_team_count;
} RehearsalSet;

/* The contest there has started, and has no rule that would hold a verdict or a run back. */
RehearsalSet *rehearsal_set_open(const char *path, GError **error);
void rehearsal_set_free(RehearsalSet *set); /* Leaves no file. */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RehearsalSet, rehearsal_set_free)
