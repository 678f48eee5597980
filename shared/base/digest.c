#include "shared/base/digest.h"

#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/base/units.h"

#include <fcntl.h>
#include <sodium.h>
#include <string.h>

void hasher_start(Hasher *hasher)
{
    crypto_generichash_init(&hasher->state, NULL, 0, crypto_generichash_BYTES);
}

void hasher_add(Hasher *hasher, const void *data, size_t size_bytes)
{
    crypto_generichash_update(&hasher->state, data, size_bytes);
}

void hasher_add_text(Hasher *hasher, const char *text)
{
    text = text ? text : "";
    hasher_add(hasher, text, strlen(text) + 1);
}

Digest hasher_finish(Hasher *hasher)
{
    unsigned char hash[crypto_generichash_BYTES];
    crypto_generichash_final(&hasher->state, hash, sizeof hash);
    Digest digest;
    sodium_bin2hex(digest.hex, sizeof digest.hex, hash, sizeof hash);
    return digest;
}

Digest digest_of(const void *data, size_t size_bytes)
{
    Hasher hasher;
    hasher_start(&hasher);
    hasher_add(&hasher, data, size_bytes);
    return hasher_finish(&hasher);
}

bool digest_of_file(const char *path, Digest *out, GError **error)
{
    g_auto(Descriptor) fd = open(path, O_RDONLY | O_CLOEXEC);
    Hasher hasher;
    hasher_start(&hasher);
    char block[64 * KIB];
    ssize_t count = -1;
    while (fd >= 0 && (count = read(fd, block, sizeof block)) > 0)
        hasher_add(&hasher, block, count);
    *out = hasher_finish(&hasher);
    return count == 0 || error_from_errno(error, ERROR_INPUT, path);
}

bool digest_parse(const char *text, Digest *out)
{
    size_t length = sizeof out->hex - 1;
    if (strspn(text, "0123456789abcdef") != length || text[length])
        return false;
    memcpy(out->hex, text, sizeof out->hex);
    return true;
}
