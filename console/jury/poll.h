/* A query that is also made again every few seconds, for what changes as other teams go on. */
#pragma once

#include "console/ui/frame/errand.h"

typedef struct {
    Query query;
    int64_t asked_mono_ms;
} Poll;

/* As query_follow, but NULL too for a reply with another body. `version` may be NULL. */
const Wire__Reply *poll_follow(Poll *poll, View *view, const Wire__Request *request,
                               const void *version, Wire__Reply__BodyCase body);
