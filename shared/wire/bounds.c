#include "shared/wire/bounds.h"

#include "shared/problem/group.h"
#include "shared/wire/message.h"

/* Over a thousand years of milliseconds. */
#define MAX_MEASURE (INT64_C(1) << 45)
#define MAX_SCORE (INT64_C(1) << 61)

typedef const ProtobufCFieldDescriptor Field;

static size_t count_values(const void *message, Field *field)
{
    if (field->label == PROTOBUF_C_LABEL_REPEATED)
        return G_STRUCT_MEMBER(size_t, message, field->quantifier_offset);
    return !(field->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) ||
           G_STRUCT_MEMBER(uint32_t, message, field->quantifier_offset) == field->id;
}

static void bound_number(Field *field, int64_t *number)
{
    if (*number >= -MAX_MEASURE && *number <= MAX_MEASURE)
        return;
    if (g_regex_match_simple("_(ms|min|minute|kib|bytes|lines)$", field->name, 0, 0))
        *number = CLAMP(*number, -MAX_MEASURE, MAX_MEASURE);
    else if (g_regex_match_simple("score|credit", field->name, 0, 0) ||
             (g_str_has_suffix(field->name, "points") && *number != SCORE_UNBOUNDED))
        *number = CLAMP(*number, -MAX_SCORE, MAX_SCORE);
}

void wire_bound(void *message)
{
    const ProtobufCMessageDescriptor *type =
        message ? ((ProtobufCMessage *)message)->descriptor : NULL;
    for (unsigned i = 0; type && i < type->n_fields; i++) {
        Field *field = &type->fields[i];
        void *member = G_STRUCT_MEMBER_P(message, field->offset);
        void *values = field->label == PROTOBUF_C_LABEL_REPEATED ? *(void **)member : member;
        for (size_t j = 0; j < count_values(message, field); j++)
            if (field->type == PROTOBUF_C_TYPE_MESSAGE)
                wire_bound(((void **)values)[j]);
            else if (field->type == PROTOBUF_C_TYPE_INT64 || field->type == PROTOBUF_C_TYPE_SINT64)
                bound_number(field, (int64_t *)values + j);
    }
}
