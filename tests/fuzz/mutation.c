#include "mutation.h"

#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most_size);

#define MAX_GROWTH_BYTES 128

typedef const ProtobufCFieldDescriptor Field;

/* One value of a field; with no address, a value that the field could get. */
typedef struct {
    ProtobufCMessage *message;
    Field *field;
    size_t index;
    char *address;
} Place;

typedef void (*Visitor)(Place place, void *data);

/* Of the addresses of learnt values, by key_of. */
static GHashTable *pools;

static size_t size_of(Field *field)
{
    switch (field->type) {
    case PROTOBUF_C_TYPE_BYTES:
        return sizeof(ProtobufCBinaryData);
    case PROTOBUF_C_TYPE_STRING:
    case PROTOBUF_C_TYPE_MESSAGE:
        return sizeof(void *);
    case PROTOBUF_C_TYPE_INT64:
    case PROTOBUF_C_TYPE_SINT64:
    case PROTOBUF_C_TYPE_UINT64:
    case PROTOBUF_C_TYPE_FIXED64:
        return sizeof(int64_t);
    default:
        return sizeof(int32_t);
    }
}

static bool is_repeated(Field *field)
{
    return field->label == PROTOBUF_C_LABEL_REPEATED;
}

static bool is_choice(Field *field)
{
    return field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF;
}

static size_t count_values(const ProtobufCMessage *message, Field *field)
{
    if (is_repeated(field))
        return G_STRUCT_MEMBER(size_t, message, field->quantifier_offset);
    if (is_choice(field))
        return G_STRUCT_MEMBER(uint32_t, message, field->quantifier_offset) == field->id;
    return field->type != PROTOBUF_C_TYPE_MESSAGE ||
           G_STRUCT_MEMBER(void *, message, field->offset);
}

static char *values_of(ProtobufCMessage *message, Field *field)
{
    char *member = G_STRUCT_MEMBER_P(message, field->offset);
    return is_repeated(field) ? *(char **)member : member;
}

static void walk(ProtobufCMessage *message, Visitor visit, void *data)
{
    for (unsigned i = 0; i < message->descriptor->n_fields; i++) {
        Field *field = &message->descriptor->fields[i];
        size_t count = count_values(message, field);
        if (count == 0 || is_repeated(field))
            visit((Place){message, field, count, NULL}, data);
        for (size_t j = 0; j < count; j++) {
            char *address = values_of(message, field) + j * size_of(field);
            visit((Place){message, field, j, address}, data);
            if (field->type == PROTOBUF_C_TYPE_MESSAGE)
                walk(*(ProtobufCMessage **)address, visit, data);
        }
    }
}

static const void *key_of(Field *field)
{
    if (field->type == PROTOBUF_C_TYPE_MESSAGE)
        return field->descriptor;
    return field->type == PROTOBUF_C_TYPE_STRING ? (void *)g_intern_string(field->name) : field;
}

static void learn(Place place, void *unused)
{
    if (!place.address)
        return;
    if (!g_hash_table_contains(pools, key_of(place.field)))
        g_hash_table_insert(pools, (void *)key_of(place.field), g_ptr_array_new());
    g_ptr_array_add(g_hash_table_lookup(pools, key_of(place.field)), place.address);
}

void mutation_learn(ProtobufCMessage *message)
{
    if (!pools)
        pools = g_hash_table_new(NULL, NULL);
    walk(message, learn, NULL);
}

typedef struct {
    Arena *arena;
    GRand *dice;
    Place place;
    int32_t total_weight;
} Mutation;

static size_t roll(const Mutation *mutation, size_t count)
{
    return g_rand_int_range(mutation->dice, 0, (int32_t)count);
}

/* Long texts have more in them to change. */
static int32_t weight_of(Place place)
{
    if (!place.address)
        return is_choice(place.field) ? 1 : 8;
    if (place.field->type == PROTOBUF_C_TYPE_BYTES)
        return 8 + 2 * (int32_t)((ProtobufCBinaryData *)place.address)->len;
    if (place.field->type == PROTOBUF_C_TYPE_STRING)
        return 8 + (int32_t)strlen(*(char **)place.address);
    return place.field->type == PROTOBUF_C_TYPE_MESSAGE && is_repeated(place.field) ? 32 : 8;
}

static void consider(Place place, void *data)
{
    Mutation *mutation = data;
    mutation->total_weight += weight_of(place);
    if (roll(mutation, mutation->total_weight) < (size_t)weight_of(place))
        mutation->place = place;
}

static ProtobufCBinaryData mutate_bytes(const Mutation *mutation, const void *data, size_t size)
{
    uint8_t *copy = arena_alloc(mutation->arena, size + MAX_GROWTH_BYTES + 1, 1);
    if (size)
        memcpy(copy, data, size);
    size = LLVMFuzzerMutate(copy, size, size + MAX_GROWTH_BYTES);
    copy[size] = '\0';
    return (ProtobufCBinaryData){size, copy};
}

static int64_t pick_number(const Mutation *mutation)
{
    static const int64_t edges[] = {-1,        255,       60000,         3600000,   INT32_MAX,
                                    INT32_MIN, INT64_MAX, INT64_MAX / 2, INT64_MIN, 1000000000000};
    if (roll(mutation, 3) == 0)
        return edges[roll(mutation, G_N_ELEMENTS(edges))];
    return (int64_t)roll(mutation, roll(mutation, 2) ? 5 : 32);
}

static void alter(const Mutation *mutation, Field *field, void *address)
{
    const GPtrArray *pool = g_hash_table_lookup(pools, key_of(field));
    bool is_message = field->type == PROTOBUF_C_TYPE_MESSAGE;
    size_t odds = is_message ? 7 : field->type == PROTOBUF_C_TYPE_BYTES ? 1 : 4;
    if (pool && roll(mutation, 8) < odds) {
        memcpy(address, pool->pdata[roll(mutation, pool->len)], size_of(field));
        if (is_message)
            *(void **)address = arena_clone(mutation->arena, *(void **)address);
    } else if (is_message) {
        *(void **)address = arena_message(mutation->arena, field->descriptor);
    } else if (field->type == PROTOBUF_C_TYPE_STRING) {
        const char *text = *(char **)address ? *(char **)address : "";
        *(char **)address = (char *)mutate_bytes(mutation, text, strlen(text)).data;
    } else if (field->type == PROTOBUF_C_TYPE_BYTES) {
        ProtobufCBinaryData *bytes = address;
        *bytes = mutate_bytes(mutation, bytes->data, bytes->len);
    } else if (field->type == PROTOBUF_C_TYPE_BOOL) {
        *(protobuf_c_boolean *)address = !*(protobuf_c_boolean *)address;
    } else if (size_of(field) == sizeof(int64_t)) {
        *(int64_t *)address = pick_number(mutation);
    } else {
        *(int32_t *)address = (int32_t)pick_number(mutation);
    }
}

/* Gives the address of a new value, which is all zeros. */
static char *make_room(const Mutation *mutation, Place place)
{
    size_t size = size_of(place.field);
    if (is_choice(place.field))
        G_STRUCT_MEMBER(uint32_t, place.message, place.field->quantifier_offset) = place.field->id;
    char *old = values_of(place.message, place.field);
    if (!is_repeated(place.field))
        return memset(old, 0, size);
    size_t count = G_STRUCT_MEMBER(size_t, place.message, place.field->quantifier_offset)++;
    char *values = arena_alloc(mutation->arena, count + 1, size);
    for (size_t i = 0; i < count; i++)
        memcpy(values + (i + (i >= place.index)) * size, old + i * size, size);
    G_STRUCT_MEMBER(char *, place.message, place.field->offset) = values;
    return values + place.index * size;
}

static void remove_value(Place place)
{
    size_t size = size_of(place.field);
    size_t count = --G_STRUCT_MEMBER(size_t, place.message, place.field->quantifier_offset);
    memmove(place.address, place.address + size, (count - place.index) * size);
}

void mutation_apply(ProtobufCMessage *message, Arena *arena, GRand *dice)
{
    Mutation mutation = {.arena = arena, .dice = dice};
    walk(message, consider, &mutation);
    Place place = mutation.place;
    g_assert(place.field);
    size_t way = place.address && is_repeated(place.field) ? roll(&mutation, 5) : SIZE_MAX;
    if (way == 0)
        remove_value(place);
    else if (way == 1)
        memcpy(make_room(&mutation, place), place.address, size_of(place.field));
    else if (way == 2 || !place.address)
        alter(&mutation, place.field, make_room(&mutation, place));
    else
        alter(&mutation, place.field, place.address);
}
