/* Text that is being typed. */
#pragma once

#include "console/ui/page.h"
#include "console/ui/press.h"

typedef enum {
    FIELD_LINE,
    FIELD_SECRET, /* Shown as stars. */
    FIELD_PROSE,  /* Keeps the line breaks of what is pasted. */
} FieldKind;

typedef struct Field Field;

Field *field_new(FieldKind kind);
void field_free(Field *field);

const char *field_text(const Field *field);
bool field_is_blank(const Field *field);
void field_set(Field *field, const char *text);

/* At the cursor, without its control characters. False, with nothing added, if the whole would
 * be longer than WIRE_MAX_TEXT_BYTES. */
bool field_insert(Field *field, const char *text);

bool field_press(Field *field, Press press); /* False if the key does not edit. */

void field_write(const Field *field, Page *page, bool has_cursor);
