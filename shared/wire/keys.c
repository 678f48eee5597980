#include "shared/wire/keys.h"

#include "shared/base/units.h"
#include "shared/contest/account.h"

#include <sodium.h>
#include <string.h>

KeyText key_format(const CurveKey *key)
{
    KeyText text;
    sodium_bin2hex(text.hex, sizeof text.hex, key->bytes, CURVE_KEY_BYTES);
    return text;
}

bool key_parse(const char *text, CurveKey *out)
{
    size_t size_bytes = 0;
    return sodium_hex2bin(out->bytes, CURVE_KEY_BYTES, text, strlen(text), NULL, &size_bytes,
                          NULL) == 0 &&
           size_bytes == CURVE_KEY_BYTES;
}

KeyPair key_pair_from_secret(const CurveKey *secret)
{
    KeyPair pair = {.secret = *secret};
    crypto_scalarmult_base(pair.public.bytes, secret->bytes);
    return pair;
}

KeyPair key_pair_random(void)
{
    CurveKey secret;
    randombytes_buf(secret.bytes, CURVE_KEY_BYTES);
    return key_pair_from_secret(&secret);
}

KeyPair key_pair_derive(const char *login, const char *password, const CurveKey *broker_key)
{
    g_autofree char *folded = login_fold(login);
    unsigned char salt[crypto_pwhash_SALTBYTES];
    crypto_generichash(salt, sizeof salt, (const unsigned char *)folded, strlen(folded),
                       broker_key->bytes, CURVE_KEY_BYTES);
    CurveKey secret;
    if (crypto_pwhash(secret.bytes, CURVE_KEY_BYTES, password, strlen(password), salt, 1, MIB,
                      crypto_pwhash_ALG_ARGON2ID13) != 0)
        g_error("no memory to derive a key");
    return key_pair_from_secret(&secret);
}

CurveKey password_proof(const char *login, const char *password, const CurveKey *broker_key)
{
    /* No login has a space, so this is nobody's key. */
    g_autofree char *salt = g_strconcat("proof of ", login, NULL);
    return key_pair_derive(salt, password, broker_key).secret;
}

char *password_generate(void)
{
    static const char alphabet[] = "abcdefghjkmnpqrstuvwxyz23456789";
    char *password = g_strdup("....-.....-....");
    for (char *c = password; *c; c++)
        if (*c == '.')
            *c = alphabet[randombytes_uniform(sizeof alphabet - 1)];
    return password;
}
