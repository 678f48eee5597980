/* An ICPC event feed, played to its end. Each line creates, replaces or deletes objects: by an `op`
 * in feeds up to version 2020-03, and since then by an `id` and `data` that may be null. */
#pragma once

#include "shared/base/findings.h"

#include <jansson.h>

typedef struct {
    const char *path;
    Findings *findings;
    json_t *contest;     /* Or NULL. */
    json_t *collections; /* By type: its objects by id, in the order of their creation. */
} Feed;

/* Keeps only the types that standings depend on. Cuts the text into lines. */
Feed *feed_play(char *text, const char *path, Findings *findings);
void feed_free(Feed *feed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Feed, feed_free)

json_t *feed_all(const Feed *feed, const char *type);                  /* By id. */
json_t *feed_find(const Feed *feed, const char *type, const char *id); /* Or NULL. */

/* Of an object that may be NULL. A property that is absent gives "", or false. */
const char *feed_text(const json_t *object, const char *property);
bool feed_flag(const json_t *object, const char *property);

/* Each reports at the line that last gave the object. */
#define feed_error(feed, object, ...) \
    findings_error((feed)->findings, (feed)->path, feed_line(object), __VA_ARGS__)
#define feed_warn(feed, object, ...) \
    findings_warn((feed)->findings, (feed)->path, feed_line(object), __VA_ARGS__)
unsigned feed_line(const json_t *object);
