/* The connect file: where the broker is, and its public key. It holds no secret. */
#pragma once

#include "shared/wire/keys.h"

typedef struct {
    GStrv addresses; /* HOST:PORT, tried in turn. */
    CurveKey broker_key;
} ConnectFile;

ConnectFile *connect_file_load(const char *path, GError **error);
bool connect_file_save(const ConnectFile *file, const char *path, GError **error);
void connect_file_free(ConnectFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ConnectFile, connect_file_free)
