#include "broker/ledger/signatures.h"

#include <sodium.h>

static const struct {
    const char *key_context; /* Of crypto_kdf_CONTEXTBYTES letters. */
    const ProtobufCMessageDescriptor *descriptor;
} kinds[] = {
    [SIGNED_VOUCHER] = {"vouchers", &wire__voucher__descriptor},
    [SIGNED_NOTICE] = {"takeover", &wire__takeover_notice__descriptor},
};

typedef struct {
    uint8_t public[crypto_sign_PUBLICKEYBYTES];
    uint8_t secret[crypto_sign_SECRETKEYBYTES];
} SigningKeys;

/* They follow from the broker's key, which a standby has too. */
static SigningKeys signing_keys(const Ledger *ledger, SignedKind kind)
{
    uint8_t seed[crypto_sign_SEEDBYTES];
    crypto_kdf_derive_from_key(seed, sizeof seed, 0, kinds[kind].key_context,
                               ledger->contest_folder->keys.secret.bytes);
    SigningKeys keys;
    crypto_sign_seed_keypair(keys.public, keys.secret, seed);
    return keys;
}

ProtobufCBinaryData signature_add(const Ledger *ledger, Arena *arena, SignedKind kind,
                                  const void *message)
{
    g_autoptr(GBytes) packed = wire_pack(message);
    size_t size_bytes = crypto_sign_BYTES + g_bytes_get_size(packed);
    uint8_t *bytes = arena_alloc(arena, size_bytes, 1);
    crypto_sign(bytes, NULL, g_bytes_get_data(packed, NULL), g_bytes_get_size(packed),
                signing_keys(ledger, kind).secret);
    return (ProtobufCBinaryData){size_bytes, bytes};
}

const void *signature_open(const Ledger *ledger, Arena *arena, SignedKind kind,
                           ProtobufCBinaryData bytes)
{
    if (bytes.len < crypto_sign_BYTES ||
        crypto_sign_open(NULL, NULL, bytes.data, bytes.len, signing_keys(ledger, kind).public) != 0)
        return NULL;
    g_autoptr(GBytes) packed =
        g_bytes_new_static(bytes.data + crypto_sign_BYTES, bytes.len - crypto_sign_BYTES);
    return arena_unpack(arena, kinds[kind].descriptor, packed);
}
