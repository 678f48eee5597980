#include "shared/wire/succession.h"

#include "shared/base/files.h"
#include "shared/base/text.h"

#include <string.h>

#define NOTICES "notices"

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

static void note_successor(GKeyFile *record, const Wire__Welcome *welcome, const char *address)
{
    if (welcome->epoch <= SUCCESSION_FIRST_EPOCH && !g_key_file_has_group(record, "broker"))
        return;
    g_key_file_set_string(record, "broker", "address", address);
    g_key_file_set_uint64(record, "epochs", contest_key(welcome).hex, welcome->epoch);
}

/* A contest has two at most: from its latest broker, and from one that has been replaced. */
static void note_notice(GKeyFile *record, const Wire__Welcome *welcome)
{
    g_autofree char *key =
        g_strconcat(contest_key(welcome).hex, welcome->is_replaced ? "-replaced" : "", NULL);
    g_autofree char *text = g_base64_encode(welcome->notice.data, welcome->notice.len);
    g_key_file_set_string(record, NOTICES, key, text);
}

void succession_note(const CurveKey *broker_key, const Wire__Welcome *welcome, const char *address)
{
    g_autoptr(GKeyFile) record = load_record(broker_key);
    g_autofree char *before = g_key_file_to_data(record, NULL, NULL);
    bool is_latest = !welcome->is_replaced && welcome->epoch >= known_epoch(record, welcome);
    if (is_latest)
        note_successor(record, welcome, address);
    if (welcome->notice.len && (is_latest || welcome->is_replaced))
        note_notice(record, welcome);
    g_autofree char *text = g_key_file_to_data(record, NULL, NULL);
    g_autofree char *path = record_path(broker_key);
    g_autofree char *folder = g_path_get_dirname(path);
    /* A full home folder must not keep a team from the contest. */
    if (!g_str_equal(before, text) && folder_make(folder, NULL))
        file_write(path, text, strlen(text), 0600, NULL);
}

void succession_show_notices(const CurveKey *broker_key, const Wire__Welcome *last, Arena *arena,
                             Wire__Hello *hello)
{
    g_autoptr(GKeyFile) record = load_record(broker_key);
    if (last && last->notice.len)
        note_notice(record, last);
    g_auto(GStrv) keys = g_key_file_get_keys(record, NOTICES, &hello->n_notices, NULL);
    hello->notices = arena_alloc(arena, hello->n_notices, sizeof *hello->notices);
    for (size_t i = 0; i < hello->n_notices; i++) {
        g_autofree char *text = g_key_file_get_value(record, NOTICES, keys[i], NULL);
        size_t size_bytes = 0;
        uint8_t *data = g_base64_decode(text, &size_bytes);
        g_autoptr(GBytes) notice = g_bytes_new_take(data, size_bytes);
        hello->notices[i] = arena_bytes(arena, notice);
    }
}

size_t succession_first_address(const CurveKey *broker_key, char *const *addresses)
{
    g_autoptr(GKeyFile) record = load_record(broker_key);
    g_autofree char *address = g_key_file_get_string(record, "broker", "address", NULL);
    size_t count = g_strv_length((char **)addresses);
    int place = address ? text_index_of(address, (const char *const *)addresses, count) : 0;
    return MAX(place, 0);
}
