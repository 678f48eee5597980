#include "shared/package/xml_file.h"

#include <libxml/parser.h>
#include <string.h>

#define LARGEST_FILE_BYTES (8 * MIB)

G_DEFINE_AUTOPTR_CLEANUP_FUNC(xmlParserCtxt, xmlFreeParserCtxt)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(xmlDoc, xmlFreeDoc)

/* libxml2 refuses elements that nest deeper than 256. */
static void add_element(Document *document, Value *parent, const xmlNode *node)
{
    unsigned line = (unsigned)xmlGetLineNo(node);
    Value *map = document_add(document, parent, VALUE_MAP, (const char *)node->name, line);
    for (const xmlAttr *attribute = node->properties; attribute; attribute = attribute->next)
        if (attribute->children)
            document_add_text(document, map, (const char *)attribute->name,
                              (const char *)attribute->children->content, line);
    for (const xmlNode *child = node->children; child; child = child->next) {
        if (child->type == XML_ELEMENT_NODE)
            add_element(document, map, child);
        else if ((child->type == XML_TEXT_NODE || child->type == XML_CDATA_SECTION_NODE) &&
                 !xmlIsBlankNode(child))
            document_add_text(document, map, XML_TEXT, g_strstrip((char *)child->content), line);
    }
}

/* Entities are how XML expands without end, and how it reads other files. */
static void stop_at_doctype(void *parser, const xmlChar *name, const xmlChar *public_id,
                            const xmlChar *system_id)
{
    ((xmlParserCtxt *)parser)->_private = parser;
    xmlStopParser(parser);
}

static void report_syntax(const Reader *reader, const char *path, xmlParserCtxt *parser)
{
    const xmlError *cause = xmlCtxtGetLastError(parser);
    const char *message = cause && cause->message ? cause->message : "it is empty";
    if (parser->_private)
        findings_error(reader->findings, path, 0,
                       "a DOCTYPE can declare entities that expand without end; remove it");
    else
        findings_error(reader->findings, path, cause ? (unsigned)cause->line : 0,
                       "this is not sound XML (%.*s); export the package again",
                       (int)strcspn(message, "\n"), message);
}

Document *xml_file_load(const Reader *reader, const char *name)
{
    g_autoptr(GBytes) bytes = reader_bytes(reader, name, LARGEST_FILE_BYTES);
    if (!bytes)
        return NULL;
    g_autofree char *path = g_build_filename(reader->path, name, NULL);
    g_autoptr(xmlParserCtxt) parser = xmlNewParserCtxt();
    parser->sax->internalSubset = stop_at_doctype;
    g_autoptr(xmlDoc) tree = xmlCtxtReadMemory(
        parser, g_bytes_get_data(bytes, NULL), (int)g_bytes_get_size(bytes), NULL, NULL,
        XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING | XML_PARSE_BIG_LINES);
    if (!tree || !xmlDocGetRootElement(tree)) {
        report_syntax(reader, path, parser);
        return NULL;
    }
    Document *document = document_new(path, reader->findings);
    add_element(document, NULL, xmlDocGetRootElement(tree));
    return document;
}

static void collect(const Value *element, const char *path, GPtrArray *found)
{
    size_t length = strcspn(path, "/");
    for (guint i = 0; element && i < value_count(element); i++) {
        const Value *item = value_at(element, i);
        if (item->kind == VALUE_NONE || strncmp(item->key, path, length) != 0 || item->key[length])
            continue;
        if (path[length])
            collect(item, path + length + 1, found);
        else
            g_ptr_array_add(found, (void *)item);
    }
}

GPtrArray *xml_find_all(const Value *element, const char *path)
{
    GPtrArray *found = g_ptr_array_new();
    collect(element, path, found);
    return found;
}

const Value *xml_find(const Value *element, const char *path)
{
    g_autoptr(GPtrArray) found = xml_find_all(element, path);
    return found->len ? found->pdata[0] : NULL;
}

const Value *xml_find_text(const Value *element, const char *path, const char *text)
{
    g_autoptr(GPtrArray) found = xml_find_all(element, path);
    for (guint i = 0; i < found->len; i++)
        if (strcmp(((const Value *)found->pdata[i])->text, text) == 0)
            return found->pdata[i];
    return NULL;
}

const char *xml_text(const Value *element, const char *path)
{
    const Value *found = xml_find(element, path);
    return found ? found->text : "";
}
