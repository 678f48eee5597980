#include "shared/wire/message.h"

#include <string.h>

#define BLOCK_BYTES 2000

struct Arena {
    GPtrArray *blocks;
    GPtrArray *bytes;
    char *room; /* What is left of the last block. */
    size_t room_bytes;
};

Arena *arena_new(void)
{
    Arena *arena = g_new0(Arena, 1);
    arena->blocks = g_ptr_array_new_with_free_func(g_free);
    arena->bytes = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    return arena;
}

void arena_free(Arena *arena)
{
    g_ptr_array_unref(arena->blocks);
    g_ptr_array_unref(arena->bytes);
    g_free(arena);
}

static void *keep(Arena *arena, void *block)
{
    g_ptr_array_add(arena->blocks, block);
    return block;
}

void *arena_alloc(Arena *arena, size_t count, size_t size_bytes)
{
    if (count > BLOCK_BYTES / 4 / MAX(size_bytes, 1))
        return keep(arena, g_malloc0_n(count, size_bytes));
    size_t needed_bytes = (count * size_bytes / sizeof(int64_t) + 1) * sizeof(int64_t);
    if (needed_bytes > arena->room_bytes) {
        arena->room = keep(arena, g_malloc(BLOCK_BYTES));
        arena->room_bytes = BLOCK_BYTES;
    }
    arena->room_bytes -= needed_bytes;
    return memset(arena->room + arena->room_bytes, 0, needed_bytes);
}

char *arena_text(Arena *arena, const char *text)
{
    size_t length = text ? strlen(text) : 0;
    return memcpy(arena_alloc(arena, length + 1, 1), text ? text : "", length);
}

char **arena_texts(Arena *arena, char *const *texts, size_t *out_count)
{
    *out_count = g_strv_length((char **)texts);
    char **copy = arena_alloc(arena, *out_count, sizeof(char *));
    for (size_t i = 0; i < *out_count; i++)
        copy[i] = arena_text(arena, texts[i]);
    return copy;
}

void *arena_numbers(Arena *arena, const GArray *numbers, size_t *out_count)
{
    *out_count = numbers ? numbers->len : 0;
    size_t size_bytes = numbers ? *out_count * g_array_get_element_size((GArray *)numbers) : 0;
    return size_bytes ? memcpy(arena_alloc(arena, size_bytes, 1), numbers->data, size_bytes) : NULL;
}

ProtobufCBinaryData arena_bytes(Arena *arena, GBytes *bytes)
{
    g_ptr_array_add(arena->bytes, g_bytes_ref(bytes));
    return (ProtobufCBinaryData){g_bytes_get_size(bytes), (void *)g_bytes_get_data(bytes, NULL)};
}

void *arena_message(Arena *arena, const ProtobufCMessageDescriptor *descriptor)
{
    void *message = arena_alloc(arena, 1, descriptor->sizeof_message);
    protobuf_c_message_init(descriptor, message);
    return message;
}

static void *allocate(void *arena, size_t size_bytes)
{
    return keep(arena, g_malloc(size_bytes));
}

static void leave_to_arena(void *arena, void *block)
{
}

void *arena_unpack(Arena *arena, const ProtobufCMessageDescriptor *descriptor, GBytes *packed)
{
    ProtobufCAllocator allocator = {allocate, leave_to_arena, arena};
    return protobuf_c_message_unpack(descriptor, &allocator, g_bytes_get_size(packed),
                                     g_bytes_get_data(packed, NULL));
}

void *arena_clone(Arena *arena, const void *message)
{
    g_autoptr(GBytes) packed = wire_pack(message);
    return arena_unpack(arena, ((const ProtobufCMessage *)message)->descriptor, packed);
}

void *arena_grow(Arena *arena, void *items, size_t count, size_t size_bytes)
{
    /* The room doubles, so it is full exactly when the count is a power of two, or 0. */
    if (count & (count - 1))
        return items;
    void *larger = arena_alloc(arena, MAX(2 * count, 1), size_bytes);
    return count ? memcpy(larger, items, count * size_bytes) : larger;
}

void wire_attach(Arena *arena, void *message, GBytes *fields)
{
    ProtobufCBinaryData packed = arena_bytes(arena, fields);
    if (packed.len == 0)
        return;
    /* protobuf-c writes an unknown field as its tag, here the first byte, and then its data. */
    ProtobufCMessage *base = message;
    unsigned count = base->n_unknown_fields++;
    base->unknown_fields =
        arena_grow(arena, base->unknown_fields, count, sizeof *base->unknown_fields);
    base->unknown_fields[count] = (ProtobufCMessageUnknownField){
        packed.data[0] >> 3, PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED, packed.len - 1, packed.data + 1};
}

GBytes *wire_pack(const void *message)
{
    uint8_t *data = g_malloc(protobuf_c_message_get_packed_size(message) + 1);
    return g_bytes_new_take(data, protobuf_c_message_pack(message, data));
}

void *wire_clone(const void *message)
{
    g_autoptr(GBytes) packed = wire_pack(message);
    return protobuf_c_message_unpack(((const ProtobufCMessage *)message)->descriptor, NULL,
                                     g_bytes_get_size(packed), g_bytes_get_data(packed, NULL));
}

void wire_free(void *message)
{
    protobuf_c_message_free_unpacked(message, NULL);
}

void wire_read_text(char **field, const char *text)
{
    g_free(*field);
    *field = g_strdup(text);
}

void wire_read_texts(GStrv *field, char *const *texts, size_t count)
{
    g_strfreev(*field);
    *field = g_new0(char *, count + 1);
    for (size_t i = 0; i < count; i++)
        (*field)[i] = g_strdup(texts[i]);
}

Wire__Request *wire_request(Arena *arena, Wire__Request__BodyCase body)
{
    const ProtobufCFieldDescriptor *field =
        protobuf_c_message_descriptor_get_field(&wire__request__descriptor, body);
    Wire__Request *request = wire_new(arena, request);
    request->body_case = body;
    G_STRUCT_MEMBER(void *, request, field->offset) = arena_message(arena, field->descriptor);
    return request;
}

Digest wire_sources_digest(Wire__Source *const *sources, size_t count)
{
    Hasher hasher;
    hasher_start(&hasher);
    for (size_t i = 0; i < count; i++)
        hasher_add_text(&hasher, digest_of(sources[i]->content.data, sources[i]->content.len).hex);
    return hasher_finish(&hasher);
}

bool run_matches(const Wire__Run *run, const Filter *filter)
{
    FilterSubject subject = {
        .run = run->id,
        .team = run->team,
        .room = run->room,
        .problem = run->problem,
        .language = run->language,
        .tester = run->tester,
        .verdict = run->verdict,
        .contest_ms = run->contest_ms,
        .is_outdated = run->is_outdated,
    };
    return filter_matches(filter, &subject);
}
