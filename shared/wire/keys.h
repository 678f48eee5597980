/* CURVE keys. A client's pair comes from its login and password, so no password is ever sent. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define CURVE_KEY_BYTES 32

typedef struct {
    uint8_t bytes[CURVE_KEY_BYTES];
} CurveKey;

typedef struct {
    CurveKey public;
    CurveKey secret;
} KeyPair;

typedef struct {
    char hex[2 * CURVE_KEY_BYTES + 1];
} KeyText;

KeyText key_format(const CurveKey *key);
bool key_parse(const char *text, CurveKey *out);

KeyPair key_pair_from_secret(const CurveKey *secret);
KeyPair key_pair_random(void);

/* Argon2id with one pass over 1 MiB, salted with the login and the broker's key. That is cheap on
 * purpose: the strength lies in the 64 bits of a generated password. */
KeyPair key_pair_derive(const char *login, const char *password, const CurveKey *broker_key);

/* Shows that the password has been typed: the key that a console saves does not give it. */
CurveKey password_proof(const char *login, const char *password, const CurveKey *broker_key);

/* As in "k7mw-qx3ht-fa9r": 64 bits, with no look-alike characters. Caller frees. */
char *password_generate(void);
