#include "console/locker.h"

#include "shared/base/files.h"
#include "shared/wire/identity.h"

#define MOST_FILE_BYTES (256 * MIB)

char *lockers_default_root(void)
{
    return g_build_filename(g_get_user_config_dir(), "agon", "lockers", NULL);
}

char *locker_folder(const char *root, const Wire__Welcome *owner)
{
    Hasher hasher;
    hasher_start(&hasher);
    hasher_add_text(&hasher, owner->contest_id);
    hasher_add_text(&hasher, owner->login);
    return g_build_filename(root, hasher_finish(&hasher).hex, NULL);
}

bool locker_write(const char *folder, const char *name, GBytes *content, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return folder_make(folder, error) && file_write(path, g_bytes_get_data(content, NULL),
                                                    g_bytes_get_size(content), 0600, error);
}

bool locker_put(const char *folder, const char *name, const void *message, GError **error)
{
    g_autoptr(GBytes) packed = wire_pack(message);
    return locker_write(folder, name, packed, error);
}

void *locker_get(const char *folder, const char *name, const ProtobufCMessageDescriptor *descriptor)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GBytes) packed = file_read(path, MOST_FILE_BYTES, NULL);
    return packed ? protobuf_c_message_unpack(descriptor, NULL, g_bytes_get_size(packed),
                                              g_bytes_get_data(packed, NULL))
                  : NULL;
}

void lockers_log_out(const char *root)
{
    identity_forget();
    folder_remove(root);
}
