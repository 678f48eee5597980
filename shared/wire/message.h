/* Building, packing and unpacking the messages of agon.proto. */
#pragma once

#include "shared/base/digest.h"
#include "shared/base/units.h"
#include "shared/contest/filter.h"

#include <agon.pb-c.h>

#define WIRE_PROTOCOL 2

/* A larger frame makes the broker drop the connection. */
#define WIRE_MAX_REQUEST_BYTES (2 * MIB)
#define WIRE_CHUNK_BYTES (512 * KIB)
#define WIRE_MAX_SLOTS 256 /* Of one tester. */
/* Of a question, an answer or a reason. */
#define WIRE_MAX_TEXT_BYTES (8 * KIB)

/* A client pings this often, and either end gives a session up after the silence. */
#define WIRE_PING_MS (1 * MS_PER_S)
#define WIRE_SILENCE_MS (6 * MS_PER_S)

/* Owns the parts of messages under construction, which are then freed together. */
typedef struct Arena Arena;
Arena *arena_new(void);
void arena_free(Arena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arena, arena_free)

void *arena_alloc(Arena *arena, size_t count, size_t size_bytes); /* Zeroed. */
char *arena_text(Arena *arena, const char *text);                 /* NULL gives "". */
char **arena_texts(Arena *arena, char *const *texts, size_t *out_count);
void *arena_numbers(Arena *arena, const GArray *numbers, size_t *out_count); /* NULL is none. */
ProtobufCBinaryData arena_bytes(Arena *arena, GBytes *bytes);

/* An empty message, as in `Wire__RunDetail *detail = wire_new(arena, run_detail)`. */
#define wire_new(arena, type) arena_message(arena, &wire__##type##__descriptor)
void *arena_message(Arena *arena, const ProtobufCMessageDescriptor *descriptor);

/* Both live as long as the arena. Unpacking gives NULL for bytes that are no such message. */
void *arena_unpack(Arena *arena, const ProtobufCMessageDescriptor *descriptor, GBytes *packed);
void *arena_clone(Arena *arena, const void *message);

/* Appends to a repeated field of messages that only this macro has filled. */
#define wire_append(arena, message, field, item)                                                   \
    ((message)->field = arena_grow(arena, (message)->field, (message)->n_##field, sizeof(void *)), \
     (message)->field[(message)->n_##field++] = (item))
void *arena_grow(Arena *arena, void *items, size_t count, size_t size_bytes);

/* Adds fields that are packed already, as a message of the same type. They show when it is packed
 * and read again. The first must be a text or a message, with a number below 16. */
void wire_attach(Arena *arena, void *message, GBytes *fields);

GBytes *wire_pack(const void *message);

/* Messages that own their parts: those unpacked or cloned. */
void *wire_clone(const void *message);
void wire_free(void *message);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Wire__Request, wire_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Wire__Delivery, wire_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Wire__Reply, wire_free)

/* Replaces a struct's own text, or list of texts, with a copy from a message. */
void wire_read_text(char **field, const char *text);
void wire_read_texts(GStrv *field, char *const *texts, size_t count);

/* A request with an empty body of the given kind, as in WIRE__REQUEST__BODY_ASK, to fill in. */
Wire__Request *wire_request(Arena *arena, Wire__Request__BodyCase body);

/* Equal for two runs exactly when their files' contents are. */
Digest wire_sources_digest(Wire__Source *const *sources, size_t count);

bool run_matches(const Wire__Run *run, const Filter *filter);
