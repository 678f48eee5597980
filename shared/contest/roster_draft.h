/* A roster while it is being read, whatever its format. */
#pragma once

#include "shared/base/document.h"
#include "shared/contest/account.h"

typedef struct {
    const char *encoding;
    Findings *findings;
    unsigned earlier_errors;
    unsigned added_count; /* With those past the limit, which are not kept. */
    GPtrArray *accounts;
    GHashTable *places; /* Where each folded login was first seen. */
} RosterDraft;

RosterDraft roster_draft_start(const char *encoding, Findings *findings);
/* The accounts; none at all if a mistake was reported since the start. */
GPtrArray *roster_draft_finish(RosterDraft *draft);

/* A file in the roster's encoding; NULL after reporting why not. Caller frees. */
char *roster_draft_read(const RosterDraft *draft, const char *path);

/* Takes the account that a row describes, and checks its login. */
void roster_draft_add(RosterDraft *draft, const Value *row, Account *account);

/* Sets the role from another system's type of account, where NULL means a team. False after
 * reporting that Agon has no such accounts. */
bool roster_draft_read_type(const Value *type, Account *account);

/* The first of the names that a file in the folder has, in any letter case, as a path. NULL if
 * there is none. The names end with NULL. Caller frees. */
char *roster_find_file(const char *folder, const char *const *names);

/* The formats other than a table. Each returns false if the folder has none of its files. */
bool roster_read_icpc(RosterDraft *draft, const char *folder);
bool roster_read_boca(RosterDraft *draft, const char *folder);
