#include "shared/problem/booklet.h"

#include <string.h>

static void statement_free(void *data)
{
    Statement *statement = data;
    g_free(statement->language);
    g_free(statement->text);
    g_free(statement);
}

Booklet booklet_new(void)
{
    return (Booklet){g_ptr_array_new_with_free_func(statement_free), asset_list_new()};
}

void booklet_clear(Booklet *booklet)
{
    g_clear_pointer(&booklet->statements, g_ptr_array_unref);
    g_clear_pointer(&booklet->attachments, g_ptr_array_unref);
}

static gboolean is_in_language(const void *statement, const void *language)
{
    return g_ascii_strcasecmp(((const Statement *)statement)->language, language) == 0;
}

static gboolean is_in_kindred_language(const void *statement, const void *language)
{
    const char *own = ((const Statement *)statement)->language;
    size_t length = strcspn(own, "-");
    return length == strcspn(language, "-") && g_ascii_strncasecmp(own, language, length) == 0;
}

void booklet_set_statement(Booklet *booklet, const char *language, const char *text,
                           StatementFormat format)
{
    Statement *statement = g_new(Statement, 1);
    *statement = (Statement){g_strdup(language), g_strdup(text), format};
    guint index = booklet->statements->len;
    if (g_ptr_array_find_with_equal_func(booklet->statements, language, is_in_language, &index))
        g_ptr_array_remove_index(booklet->statements, index);
    g_ptr_array_insert(booklet->statements, (gint)index, statement);
}

const Statement *booklet_statement(const Booklet *booklet, const char *language)
{
    g_autofree char *tag = g_strdelimit(g_strndup(language, strcspn(language, ".@")), "_", '-');
    guint index = 0;
    if (!g_ptr_array_find_with_equal_func(booklet->statements, tag, is_in_language, &index))
        g_ptr_array_find_with_equal_func(booklet->statements, tag, is_in_kindred_language, &index);
    return index < booklet->statements->len ? booklet->statements->pdata[index] : NULL;
}
