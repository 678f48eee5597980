/* Who a client is and which broker it belongs to: from the environment, else from what was saved
 * in $XDG_CONFIG_HOME/agon/, else by asking. */
#pragma once

#include "shared/contest/account.h"
#include "shared/wire/connect_file.h"

typedef struct {
    char *connect_path;
    ConnectFile *connect;
    char *login; /* NULL until it is known. */
    KeyPair keys;
    bool has_keys;
    bool is_typed; /* The password was typed just now, so the key is worth saving once it works. */
} Identity;

/* Saved apart, so that a contestant never becomes the judge who last used the machine. */
typedef enum {
    IDENTITY_CONTESTANT,
    IDENTITY_JURY,
    IDENTITY_TESTER,
    IDENTITY_STANDBY,
    IDENTITY_PERSON, /* The contestant's if one is saved, else the jury's. */
} IdentityKind;

/* Fails only for want of a connect file. It looks at $AGON_CONNECT, then `connect` in the current
 * folder, beside the program and in /etc/agon, and last at the one that was saved. */
Identity *identity_find(IdentityKind kind, GError **error);

/* The same, and asks on the terminal for what is still missing. */
Identity *identity_require(IdentityKind kind, GError **error);

Identity *identity_new(const char *connect_path, GError **error); /* With no login yet. */
void identity_set_password(Identity *identity, const char *login, const char *password);
void identity_free(Identity *identity);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Identity, identity_free)

/* Saves the derived key, never the password, if it was typed. Call it once the broker admits it. */
bool identity_remember(const Identity *identity, Role role, GError **error);
void identity_forget(void); /* The contestant's and the jury's. */
