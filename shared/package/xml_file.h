/* XML as a Document. An element is a map under its name, which holds its attributes, the elements
 * in it, and its own text under XML_TEXT. */
#pragma once

#include "shared/package/reader.h"

#define XML_TEXT "#text"

/* NULL after reporting bad syntax, or a file that is too large or deep or declares entities. */
Document *xml_file_load(const Reader *reader, const char *name);

/* Each takes a NULL element, and a path of names such as "assets/checker". */
const Value *xml_find(const Value *element, const char *path); /* The first, or NULL. */
GPtrArray *xml_find_all(const Value *element, const char *path);
const Value *xml_find_text(const Value *element, const char *path, const char *text);
const char *xml_text(const Value *element, const char *path); /* "" if there is none. */
