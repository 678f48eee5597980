#include "console/client/state_dir.h"

#include "shared/base/files.h"
#include "shared/wire/identity.h"

#define MAX_FILE_BYTES (256 * MIB)

char *state_dir_default_root(void)
{
    return g_build_filename(g_get_user_config_dir(), "agon", "lockers", NULL);
}

char *state_dir_path(const char *root, const Wire__Welcome *owner)
{
    Hasher hasher;
    hasher_start(&hasher);
    hasher_add_text(&hasher, owner->contest_id);
    hasher_add_text(&hasher, owner->login);
    return g_build_filename(root, hasher_finish(&hasher).hex, NULL);
}

bool state_dir_write(const char *folder, const char *name, GBytes *content, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return folder_make(folder, error) && file_write(path, g_bytes_get_data(content, NULL),
                                                    g_bytes_get_size(content), 0600, error);
}

bool state_dir_put(const char *folder, const char *name, const void *message, GError **error)
{
    g_autoptr(GBytes) packed = wire_pack(message);
    return state_dir_write(folder, name, packed, error);
}

void *state_dir_get(const char *folder, const char *name,
                    const ProtobufCMessageDescriptor *descriptor)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GBytes) packed = file_read(path, MAX_FILE_BYTES, NULL);
    return packed ? protobuf_c_message_unpack(descriptor, NULL, g_bytes_get_size(packed),
                                              g_bytes_get_data(packed, NULL))
                  : NULL;
}

void state_dir_log_out(const char *root)
{
    identity_forget();
    folder_remove(root);
}
