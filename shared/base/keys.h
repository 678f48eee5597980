/* Reads a map into a struct by a table with one row for each key:
 *
 *     static const Key keys[] = {
 *         {"name", KEY_TEXT(Settings, name), .is_required = true},
 *         {"duration", KEY_DURATION(Settings, duration_ms), .least = MS_PER_S, .most = YEAR_MS},
 *         {"logo", KEY_IGNORED},
 *         {0},
 *     };
 *
 * A value with a mistake is reported and leaves its field as it was; so does, silently, an empty
 * one. */
#pragma once

#include "shared/base/document.h"

#include <stddef.h>
#include <stdint.h>

typedef struct Key Key;
typedef void KeyReader(const Value *value, const Key *key, void *field);

struct Key {
    const char *name;
    KeyReader *read;
    size_t offset;    /* Of the field. A reader that needs the whole struct leaves it 0. */
    const char *also; /* Other names for it, separated by spaces. */
    bool is_required;
    int64_t unit;  /* Of a number without one; 0 refuses such a number as ambiguous. */
    int64_t least; /* The range of a count, or in ms or bytes. */
    int64_t most;
    const char *const *choices;
    size_t choice_count;
    const Key *keys;     /* Of a nested map. */
    const char *feature; /* What an unsupported key asks for. */
};

/* Reports keys that are unknown, repeated or missing as well. */
void keys_read(const Value *map, const Key *keys, void *target);

const Key *keys_find(const Key *keys, const char *name); /* Or NULL. */
/* "did you mean X?", or else a list of the keys. Caller frees. */
char *keys_advise(const Key *keys, const char *unknown_name);

/* Does not compile unless the member has the type that its reader writes. */
// NOLINTBEGIN(bugprone-macro-parentheses): a type cannot be put in parentheses.
#define KEY_FIELD(reader, Struct, member, Type) \
    .read = (reader), .offset = _Generic(((Struct *)NULL)->member, Type : offsetof(Struct, member))
// NOLINTEND(bugprone-macro-parentheses)

#define KEY_IGNORED .read = NULL
#define KEY_UNSUPPORTED(what) .read = key_refuse, .feature = (what)
#define KEY_NESTED(table) .read = key_read_nested, .keys = (table) /* Into the same struct. */
#define KEY_VALUE(S, member) KEY_FIELD(key_keep_value, S, member, const Value *) /* A loan. */
#define KEY_TEXT(S, member) KEY_FIELD(key_read_text, S, member, char *)          /* Verbatim. */
#define KEY_LINE(S, member) KEY_FIELD(key_read_line, S, member, char *)  /* With tidy spaces. */
#define KEY_WORDS(S, member) KEY_FIELD(key_read_words, S, member, GStrv) /* A list, or "a, b". */
#define KEY_COMMAND(S, member) KEY_FIELD(key_read_command, S, member, GStrv) /* As sh splits. */
#define KEY_FLAG(S, member) KEY_FIELD(key_read_flag, S, member, bool)
#define KEY_COUNT(S, member) KEY_FIELD(key_read_count, S, member, uint32_t)
#define KEY_DURATION(S, member) KEY_FIELD(key_read_duration, S, member, int64_t)
#define KEY_BYTES(S, member) KEY_FIELD(key_read_bytes, S, member, int64_t)
#define KEY_KIB(S, member) KEY_FIELD(key_read_kib, S, member, int64_t)
#define KEY_DATE(S, member) KEY_FIELD(key_read_date, S, member, int64_t)
#define KEY_CHOICES(names) .choices = (names), .choice_count = G_N_ELEMENTS(names)
#define KEY_ENUM(S, member, names) KEY_FIELD(key_read_enum, S, member, unsigned), KEY_CHOICES(names)

KeyReader key_refuse, key_read_nested, key_keep_value, key_read_text, key_read_line, key_read_words,
    key_read_command, key_read_flag, key_read_count, key_read_duration, key_read_bytes,
    key_read_kib, key_read_date, key_read_enum;

/* For readers of one's own. The first two report a value of another sort. */
bool value_expect(const Value *value, ValueKind kind);
int value_choose(const Value *value, const char *const *names, size_t count); /* Or -1. */
void value_refuse(const Value *value, const char *feature); /* As one that Agon lacks. */
bool value_parse_flag(const Value *value, bool *out);       /* Reports nothing. */
