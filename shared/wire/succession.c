#include "shared/wire/succession.h"

#include "shared/base/files.h"
#include "shared/base/text.h"

#include <string.h>

#define FIRST_EPOCH 1

static char *record_path(const CurveKey *broker_key)
{
    return g_build_filename(g_get_user_config_dir(), "agon", "brokers", key_format(broker_key).hex,
                            NULL);
}

static GKeyFile *load_record(const CurveKey *broker_key)
{
    g_autofree char *path = record_path(broker_key);
    GKeyFile *record = g_key_file_new();
    g_key_file_load_from_file(record, path, G_KEY_FILE_NONE, NULL);
    return record;
}

static Digest contest_key(const Wire__Welcome *welcome)
{
    return digest_of(welcome->contest_id, strlen(welcome->contest_id));
}

static uint64_t known_epoch(GKeyFile *record, const Wire__Welcome *welcome)
{
    return g_key_file_get_uint64(record, "epochs", contest_key(welcome).hex, NULL);
}

bool succession_is_past(const CurveKey *broker_key, const Wire__Welcome *welcome)
{
    g_autoptr(GKeyFile) record = load_record(broker_key);
    return welcome->epoch < known_epoch(record, welcome);
}

void succession_note(const CurveKey *broker_key, const Wire__Welcome *welcome, const char *address)
{
    g_autoptr(GKeyFile) record = load_record(broker_key);
    g_autofree char *known_address = g_key_file_get_string(record, "broker", "address", NULL);
    bool has_moved = known_address && !g_str_equal(known_address, address);
    if (!has_moved && welcome->epoch <= MAX(known_epoch(record, welcome), FIRST_EPOCH))
        return;
    g_key_file_set_string(record, "broker", "address", address);
    g_key_file_set_uint64(record, "epochs", contest_key(welcome).hex, welcome->epoch);
    g_autofree char *text = g_key_file_to_data(record, NULL, NULL);
    g_autofree char *path = record_path(broker_key);
    g_autofree char *folder = g_path_get_dirname(path);
    /* A full home folder must not keep a team from the contest. */
    if (folder_make(folder, NULL))
        file_write(path, text, strlen(text), 0600, NULL);
}

size_t succession_first_address(const CurveKey *broker_key, char *const *addresses)
{
    g_autoptr(GKeyFile) record = load_record(broker_key);
    g_autofree char *address = g_key_file_get_string(record, "broker", "address", NULL);
    size_t count = g_strv_length((char **)addresses);
    int place = address ? text_index_of(address, (const char *const *)addresses, count) : 0;
    return MAX(place, 0);
}
