#include "tester/compile/class_file.h"

#include <stdint.h>
#include <string.h>

enum { TAG_UTF8 = 1, TAG_LONG = 5, TAG_DOUBLE = 6, TAG_CLASS = 7 };
enum { PUBLIC = 0x1, PRIVATE = 0x2, STATIC = 0x8, INTERFACE = 0x200, ABSTRACT = 0x400 };
enum { JAVA_21 = 65, JAVA_25 = 69, WITH_PREVIEW = 0xffff };

/* Reading past the end gives zeros. */
typedef struct {
    const uint8_t *data;
    size_t size_bytes;
    size_t offset;
    GArray *constants; /* The offset of each, as a size_t. */
} ClassReader;

static uint32_t take(ClassReader *reader, size_t size_bytes)
{
    uint32_t value = 0;
    for (; size_bytes > 0; size_bytes--, reader->offset++)
        value =
            value << 8 | (reader->offset < reader->size_bytes ? reader->data[reader->offset] : 0);
    return value;
}

static void read_constants(ClassReader *reader)
{
    static const uint8_t sizes_by_tag[] = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4,
                                           4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
    g_array_set_size(reader->constants, take(reader, 2));
    for (uint32_t index = 1; index < reader->constants->len; index++) {
        g_array_index(reader->constants, size_t, index) = reader->offset;
        uint32_t tag = take(reader, 1);
        size_t length = tag == TAG_UTF8 ? take(reader, 2) : 0;
        reader->offset += length + (tag < sizeof sizes_by_tag ? sizes_by_tag[tag] : 0);
        index += tag == TAG_LONG || tag == TAG_DOUBLE;
    }
}

/* Takes the number of a constant, and gives a reader that stands at that constant. */
static ClassReader follow(ClassReader *reader)
{
    uint32_t index = take(reader, 2);
    ClassReader constant = *reader;
    constant.offset =
        index < reader->constants->len ? g_array_index(reader->constants, size_t, index) : 0;
    return constant;
}

static char *take_text(ClassReader *reader)
{
    ClassReader constant = follow(reader);
    bool is_text = take(&constant, 1) == TAG_UTF8;
    size_t length = take(&constant, 2);
    if (!is_text || constant.offset + length > constant.size_bytes)
        return g_strdup("");
    return g_strndup((const char *)constant.data + constant.offset, length);
}

static char *take_class_name(ClassReader *reader)
{
    ClassReader constant = follow(reader);
    return take(&constant, 1) == TAG_CLASS ? take_text(&constant) : g_strdup("");
}

static void read_attributes(ClassReader *reader, ClassFile *class)
{
    for (uint32_t count = take(reader, 2); count > 0; count--) {
        g_autofree char *name = take_text(reader);
        uint32_t length = take(reader, 4);
        ClassReader value = *reader;
        reader->offset += length;
        if (strcmp(name, "SourceFile") == 0) {
            g_free(class->source_name);
            class->source_name = take_text(&value);
        }
    }
}

/* Reads the list of fields or that of methods, which have one layout. */
static void read_members(ClassReader *reader, ClassFile *class)
{
    for (uint32_t count = take(reader, 2); count > 0; count--) {
        uint32_t access = take(reader, 2);
        g_autofree char *name = take_text(reader);
        g_autofree char *type = take_text(reader);
        read_attributes(reader, class);
        if (access & PRIVATE)
            continue;
        bool takes_nothing = strcmp(type, "()V") == 0;
        bool takes_arguments = strcmp(type, "([Ljava/lang/String;)V") == 0;
        class->is_constructible |= takes_nothing && strcmp(name, "<init>") == 0;
        if (strcmp(name, "main") != 0 || !(takes_nothing || takes_arguments))
            continue;
        if (!(access & STATIC))
            class->has_instance_main = true;
        else if (takes_arguments && (access & PUBLIC))
            class->has_classic_main = true;
        else
            class->has_static_main = true;
    }
}

ClassFile *class_file_read(GBytes *code)
{
    g_autoptr(GArray) constants = g_array_new(false, true, sizeof(size_t));
    ClassReader reader = {g_bytes_get_data(code, NULL), g_bytes_get_size(code), 0, constants};
    if (take(&reader, 4) != 0xcafebabe)
        return NULL;
    uint32_t minor = take(&reader, 2);
    uint32_t major = take(&reader, 2);
    read_constants(&reader);
    uint32_t access = take(&reader, 2);

    ClassFile *class = g_new0(ClassFile, 1);
    class->name = take_class_name(&reader);
    class->parent = take_class_name(&reader);
    class->source_name = g_strdup("");
    class->interfaces = g_ptr_array_new_with_free_func(g_free);
    for (uint32_t count = take(&reader, 2); count > 0; count--)
        g_ptr_array_add(class->interfaces, take_class_name(&reader));
    read_members(&reader, class);
    read_members(&reader, class);
    read_attributes(&reader, class);

    class->is_interface = access & INTERFACE;
    class->is_constructible &= !(access & ABSTRACT);
    if (major < (minor == WITH_PREVIEW ? JAVA_21 : JAVA_25))
        class->has_static_main = class->has_instance_main = false;
    return class;
}

void class_file_free(ClassFile *class)
{
    g_free(class->name);
    g_free(class->parent);
    g_ptr_array_unref(class->interfaces);
    g_free(class->source_name);
    g_free(class);
}
