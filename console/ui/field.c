#include "console/ui/field.h"

#include <string.h>

struct Field {
    FieldKind kind;
    GString *text;
    size_t cursor_bytes;
};

Field *field_new(FieldKind kind)
{
    Field *field = g_new(Field, 1);
    *field = (Field){.kind = kind, .text = g_string_new(NULL)};
    return field;
}

void field_free(Field *field)
{
    g_string_free(field->text, true);
    g_free(field);
}

const char *field_text(const Field *field)
{
    return field->text->str;
}

bool field_is_blank(const Field *field)
{
    return strspn(field->text->str, " \n") == field->text->len;
}

static void erase(Field *field, size_t from_bytes, size_t to_bytes)
{
    g_string_erase(field->text, (gssize)from_bytes, (gssize)(to_bytes - from_bytes));
    field->cursor_bytes = from_bytes;
}

void field_set(Field *field, const char *text)
{
    erase(field, 0, field->text->len);
    field_insert(field, text);
}

bool field_insert(Field *field, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autoptr(GString) kept = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        if (*at == '\n' || *at == '\t')
            g_string_append_c(kept, *at == '\n' && field->kind == FIELD_PROSE ? '\n' : ' ');
        else if (!g_unichar_iscntrl(g_utf8_get_char(at)))
            g_string_append_unichar(kept, g_utf8_get_char(at));
    }
    if (field->text->len + kept->len > WIRE_MAX_TEXT_BYTES)
        return false;
    g_string_insert(field->text, (gssize)field->cursor_bytes, kept->str);
    field->cursor_bytes += kept->len;
    return true;
}

/* Where the cursor would be after a step of one character. */
static size_t neighbour(const Field *field, int direction)
{
    const char *text = field->text->str;
    if (field->cursor_bytes == (direction < 0 ? 0 : field->text->len))
        return field->cursor_bytes;
    return g_utf8_offset_to_pointer(text + field->cursor_bytes, direction) - text;
}

bool field_press(Field *field, Press press)
{
    char character[8] = {0};
    if (press_is_character(press) && g_unichar_to_utf8(press, character))
        field_insert(field, character);
    else if (press == PRESS_LEFT || press == PRESS_RIGHT)
        field->cursor_bytes = neighbour(field, press_direction(press));
    else if (press == PRESS_HOME || press == PRESS_END)
        field->cursor_bytes = press == PRESS_HOME ? 0 : field->text->len;
    else if (press == PRESS_BACKSPACE)
        erase(field, neighbour(field, -1), field->cursor_bytes);
    else if (press == PRESS_DELETE)
        erase(field, field->cursor_bytes, neighbour(field, 1));
    else if (press == PRESS_NEW_LINE)
        field_insert(field, "\n");
    else if (press == PRESS_ERASE_LINE)
        erase(field, 0, field->cursor_bytes);
    else
        return false;
    return true;
}

static void write_part(const Field *field, Page *page, Style style, size_t from_bytes,
                       size_t to_bytes)
{
    g_autofree char *part = g_strndup(field->text->str + from_bytes, to_bytes - from_bytes);
    if (field->kind == FIELD_SECRET)
        page_repeat(page, style, "*", (int)g_utf8_strlen(part, -1));
    else
        page_write(page, style, "%s", part);
}

void field_write(const Field *field, Page *page, bool has_cursor)
{
    size_t cursor_bytes = has_cursor ? field->cursor_bytes : field->text->len;
    size_t after_bytes = has_cursor ? neighbour(field, 1) : field->text->len;
    write_part(field, page, STYLE_PLAIN, 0, cursor_bytes);
    if (has_cursor && (cursor_bytes == after_bytes || field->text->str[cursor_bytes] == '\n'))
        page_write(page, STYLE_CURSOR, " ");
    write_part(field, page, STYLE_CURSOR, cursor_bytes, after_bytes);
    write_part(field, page, STYLE_PLAIN, after_bytes, field->text->len);
}
