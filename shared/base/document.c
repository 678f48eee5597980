#include "shared/base/document.h"

#include "shared/base/spelling.h"

#include <string.h>

static void value_free(void *data)
{
    Value *value = data;
    if (value->items)
        g_ptr_array_unref(value->items);
    g_free(value);
}

Document *document_new(const char *path, Findings *findings)
{
    Document *document = g_new0(Document, 1);
    document->findings = findings;
    document->values = g_ptr_array_new_with_free_func(value_free);
    document->texts = g_string_chunk_new(1024);
    document->path = g_string_chunk_insert(document->texts, path);
    return document;
}

void document_free(Document *document)
{
    g_ptr_array_unref(document->values);
    g_string_chunk_free(document->texts);
    g_free(document);
}

Value *document_add(Document *document, Value *parent, ValueKind kind, const char *key,
                    unsigned line)
{
    Value *value = g_new(Value, 1);
    *value = (Value){
        .kind = kind,
        .key = parent ? parent->key : "the file",
        .text = "",
        .items = kind == VALUE_LIST || kind == VALUE_MAP ? g_ptr_array_new() : NULL,
        .line = line,
        .document = document,
    };
    if (key)
        value->key = g_string_chunk_insert(document->texts, key);
    g_ptr_array_add(document->values, value);
    if (parent)
        g_ptr_array_add(parent->items, value);
    else
        document->root = value;
    return value;
}

Value *document_add_text(Document *document, Value *parent, const char *key, const char *text,
                         unsigned line)
{
    bool is_blank = !text[strspn(text, " \t\r\n")];
    Value *value = document_add(document, parent, is_blank ? VALUE_NONE : VALUE_TEXT, key, line);
    if (!is_blank)
        value->text = g_string_chunk_insert(document->texts, text);
    return value;
}

static char *unquote(char *text)
{
    size_t length = strlen(text);
    if (length < 2 || !strchr("'\"", text[0]) || text[length - 1] != text[0])
        return text;
    text[length - 1] = '\0';
    return text + 1;
}

void document_add_assignment(Document *document, Value *map, const char *text, unsigned line)
{
    g_auto(GStrv) sides = g_strsplit(text, "=", 2);
    if (!sides[0] || strchr("#;", g_strstrip(sides[0])[0]))
        return;
    if (sides[1])
        document_add_text(document, map, sides[0], unquote(g_strstrip(sides[1])), line);
    else
        findings_error(document->findings, document->path, line,
                       "\"%s\" has no value; write each line as KEY=VALUE", sides[0]);
}

guint value_count(const Value *value)
{
    return value->items ? value->items->len : 0;
}

const Value *value_at(const Value *value, guint index)
{
    return value->items->pdata[index];
}

const Value *value_find(const Value *map, const char *key)
{
    for (guint i = 0; map->kind == VALUE_MAP && i < value_count(map); i++) {
        const Value *value = value_at(map, i);
        if (value->kind != VALUE_NONE && spelling_matches(value->key, key))
            return value;
    }
    return NULL;
}
