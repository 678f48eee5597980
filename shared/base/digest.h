/* The name of some content: its BLAKE2b-256 hash, in hexadecimal. */
#pragma once

#include <glib.h>
#include <sodium/crypto_generichash.h>
#include <stdbool.h>

typedef struct {
    char hex[2 * crypto_generichash_BYTES + 1]; /* Empty until it is known. */
} Digest;

Digest digest_of(const void *data, size_t size_bytes);
bool digest_of_file(const char *path, Digest *out, GError **error);

/* False unless the text is a digest, which makes it safe as a file's name. */
bool digest_parse(const char *text, Digest *out);

/* A digest of several parts. */
typedef struct {
    crypto_generichash_state state;
} Hasher;

void hasher_start(Hasher *hasher);
void hasher_add(Hasher *hasher, const void *data, size_t size_bytes);
void hasher_add_text(Hasher *hasher, const char *text); /* With its end; NULL counts as empty. */
Digest hasher_finish(Hasher *hasher);
