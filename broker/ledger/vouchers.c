#include "broker/ledger/vouchers.h"

#include "shared/base/error.h"

#include <sodium.h>

typedef struct {
    uint8_t public[crypto_sign_PUBLICKEYBYTES];
    uint8_t secret[crypto_sign_SECRETKEYBYTES];
} SigningKeys;

/* They follow from the broker's key, which a standby has too. */
static SigningKeys signing_keys(const Ledger *ledger)
{
    uint8_t seed[crypto_sign_SEEDBYTES];
    crypto_kdf_derive_from_key(seed, sizeof seed, 0, "vouchers",
                               ledger->premises->keys.secret.bytes);
    SigningKeys keys;
    crypto_sign_seed_keypair(keys.public, keys.secret, seed);
    return keys;
}

static Digest files_digest(const Wire__Submit *submit)
{
    Hasher hasher;
    hasher_start(&hasher);
    hasher_add_text(&hasher, wire_sources_digest(submit->sources, submit->n_sources).hex);
    for (size_t i = 0; i < submit->n_sources; i++)
        hasher_add_text(&hasher, submit->sources[i]->name);
    return hasher_finish(&hasher);
}

GBytes *voucher_sign(const Ledger *ledger, const Run *run, const Wire__Submit *submit)
{
    Digest files = files_digest(submit);
    Wire__Voucher voucher = WIRE__VOUCHER__INIT;
    voucher.contest_id = ledger->contest_id;
    voucher.run = run->id;
    voucher.team = run->team->login;
    voucher.problem = ((const Problem *)ledger->problems->pdata[run->problem])->id;
    voucher.language = (char *)run->language;
    voucher.files_digest = files.hex;
    voucher.received_unix_ms = run->received_unix_ms;
    g_autoptr(GBytes) packed = wire_pack(&voucher);
    size_t size_bytes = crypto_sign_BYTES + g_bytes_get_size(packed);
    uint8_t *signed_voucher = g_malloc(size_bytes);
    crypto_sign(signed_voucher, NULL, g_bytes_get_data(packed, NULL), g_bytes_get_size(packed),
                signing_keys(ledger).secret);
    return g_bytes_new_take(signed_voucher, size_bytes);
}

static const Wire__Voucher *open_voucher(const Ledger *ledger, Arena *arena,
                                         ProtobufCBinaryData bytes)
{
    if (crypto_sign_open(NULL, NULL, bytes.data, bytes.len, signing_keys(ledger).public) != 0)
        return NULL;
    g_autoptr(GBytes) packed =
        g_bytes_new_static(bytes.data + crypto_sign_BYTES, bytes.len - crypto_sign_BYTES);
    return arena_unpack(arena, &wire__voucher__descriptor, packed);
}

bool voucher_read(const Ledger *ledger, const Wire__Submit *submit, Run *out, GError **error)
{
    g_autoptr(Arena) arena = arena_new();
    const Wire__Voucher *voucher = open_voucher(ledger, arena, submit->voucher);
    if (!voucher || !g_str_equal(voucher->contest_id, ledger->contest_id) ||
        !g_str_equal(voucher->files_digest, files_digest(submit).hex))
        return error_set(error, ERROR_REFUSED, "that is no receipt for these files");
    int problem = ledger_problem_by_id(ledger, voucher->problem);
    *out = (Run){.id = voucher->run,
                 .team = ledger_member(ledger, voucher->team),
                 .problem = problem,
                 .language = g_intern_string(voucher->language),
                 .received_unix_ms = voucher->received_unix_ms};
    return (out->team && problem >= 0) ||
           error_set(error, ERROR_UNAVAILABLE,
                     "this broker lacks the team or the problem of run %u; tell the jury",
                     voucher->run);
}
