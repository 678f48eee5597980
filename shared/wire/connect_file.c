#include "shared/wire/connect_file.h"

#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/base/translation.h"
#include "shared/base/units.h"

#include <string.h>

#define GROUP "broker"

static bool parse(GBytes *data, ConnectFile *file)
{
    /* Notepad may have added a byte-order mark on the way to the lab. */
    const char *text = g_bytes_get_data(data, NULL);
    text += g_str_has_prefix(text, "\ufeff") ? strlen("\ufeff") : 0;
    g_autoptr(GKeyFile) keys = g_key_file_new();
    if (!g_key_file_load_from_data(keys, text, -1, G_KEY_FILE_NONE, NULL))
        return false;
    g_autofree char *key = g_key_file_get_string(keys, GROUP, "key", NULL);
    g_autofree char *addresses = g_key_file_get_string(keys, GROUP, "addresses", NULL);
    if (!key || !addresses || !*g_strstrip(addresses))
        return false;
    file->addresses = g_regex_split_simple("[\\s,;]+", addresses, 0, 0);
    return key_parse(g_strstrip(key), &file->broker_key);
}

ConnectFile *connect_file_load(const char *path, GError **error)
{
    g_autoptr(GBytes) data = file_read(path, 64 * KIB, error);
    if (!data) {
        g_prefix_error(error, _("cannot read the connect file: "));
        return NULL;
    }
    g_autoptr(ConnectFile) file = g_new0(ConnectFile, 1);
    if (parse(data, file))
        return g_steal_pointer(&file);
    error_set(error, ERROR_INPUT,
              _("%s is not a connect file; copy state/connect from the contest's folder again"),
              path);
    return NULL;
}

bool connect_file_save(const ConnectFile *file, const char *path, GError **error)
{
    g_autofree char *addresses = g_strjoinv(" ", file->addresses);
    g_autofree char *text =
        g_strdup_printf("# Tells Agon's consoles and testers where the broker is. It holds no "
                        "secret.\n[" GROUP "]\naddresses=%s\nkey=%s\n",
                        addresses, key_format(&file->broker_key).hex);
    /* So that a broker can be started again on a full disk. */
    g_autoptr(GBytes) present = file_read(path, 64 * KIB, NULL);
    if (present && g_str_equal(g_bytes_get_data(present, NULL), text))
        return true;
    return file_write(path, text, strlen(text), 0644, error);
}

void connect_file_free(ConnectFile *file)
{
    g_strfreev(file->addresses);
    g_free(file);
}
