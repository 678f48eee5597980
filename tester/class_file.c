#include "tester/class_file.h"

#include <stdint.h>
#include <string.h>

enum { TAG_UTF8 = 1, TAG_LONG = 5, TAG_DOUBLE = 6 };
enum { PUBLIC_STATIC = 0x0001 | 0x0008 };

/* Reading past the end gives zeros. */
typedef struct {
    const uint8_t *data;
    size_t size_bytes;
    size_t offset;
} Reader;

static uint32_t take(Reader *reader, size_t size_bytes)
{
    uint32_t value = 0;
    for (; size_bytes > 0; size_bytes--, reader->offset++)
        value =
            value << 8 | (reader->offset < reader->size_bytes ? reader->data[reader->offset] : 0);
    return value;
}

static bool is_next(const Reader *reader, size_t length, const char *text)
{
    return length == strlen(text) && reader->offset + length <= reader->size_bytes &&
           memcmp(reader->data + reader->offset, text, length) == 0;
}

/* Where the constant pool holds main's name and type; 0 if it does not. */
typedef struct {
    uint32_t name;
    uint32_t type;
} Signature;

static Signature read_constants(Reader *reader)
{
    static const uint8_t sizes_by_tag[] = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4,
                                           4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
    Signature signature = {0};
    for (uint32_t index = 1, count = take(reader, 2); index < count; index++) {
        uint32_t tag = take(reader, 1);
        size_t length = tag == TAG_UTF8 ? take(reader, 2) : 0;
        if (is_next(reader, length, "main"))
            signature.name = index;
        if (is_next(reader, length, "([Ljava/lang/String;)V"))
            signature.type = index;
        reader->offset += length + (tag < sizeof sizes_by_tag ? sizes_by_tag[tag] : 0);
        index += tag == TAG_LONG || tag == TAG_DOUBLE;
    }
    return signature;
}

/* Reads the list of fields or that of methods, which have one layout. */
static bool has_member(Reader *reader, Signature signature)
{
    bool is_found = false;
    for (uint32_t members = take(reader, 2); members > 0; members--) {
        uint32_t access = take(reader, 2);
        uint32_t name = take(reader, 2);
        uint32_t type = take(reader, 2);
        is_found |= (access & PUBLIC_STATIC) == PUBLIC_STATIC && name && name == signature.name &&
                    type == signature.type;
        for (uint32_t attributes = take(reader, 2); attributes > 0; attributes--) {
            take(reader, 2);
            uint32_t length = take(reader, 4);
            reader->offset += length;
        }
    }
    return is_found;
}

bool class_file_has_main(GBytes *code)
{
    Reader reader = {g_bytes_get_data(code, NULL), g_bytes_get_size(code), 0};
    if (take(&reader, 4) != 0xcafebabe)
        return false;
    take(&reader, 4); /* The version. */
    Signature signature = read_constants(&reader);
    reader.offset += 6; /* Access, this class and its parent. */
    size_t interface_count = take(&reader, 2);
    reader.offset += 2 * interface_count;
    has_member(&reader, signature);
    return has_member(&reader, signature);
}
