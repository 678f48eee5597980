/* What this machine keeps for a login until it logs out: submissions, drafts, and the contest as it
 * was last seen. It lies beside the saved login, in a folder for each contest and account. */
#pragma once

#include "shared/wire/message.h"

/* The caller frees each. */
char *state_dir_default_root(void);
char *state_dir_path(const char *root, const Wire__Welcome *owner);

/* Durably, making the folder if need be. */
bool state_dir_write(const char *folder, const char *name, GBytes *content, GError **error);
bool state_dir_put(const char *folder, const char *name, const void *message, GError **error);

/* NULL if it is absent or damaged. Free it with wire_free. */
void *state_dir_get(const char *folder, const char *name,
                    const ProtobufCMessageDescriptor *descriptor);

/* Forgets the saved logins, and empties every state folder. */
void state_dir_log_out(const char *root);
