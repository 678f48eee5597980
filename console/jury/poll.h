/* A query that is also made again every few seconds, for what changes as other teams go on. */
#pragma once

#include "console/ui/frame/form.h"
#include "console/ui/frame/pending_request.h"

typedef struct {
    Query query;
    int64_t asked_mono_ms;
} Poll;

/* As query_follow, but NULL too for a reply with another body. `version` may be NULL. */
const Wire__Reply *poll_follow(Poll *poll, View *view, const Wire__Request *request,
                               const void *version, Wire__Reply__BodyCase body);

/* In place of a preview that has not come: the refusal, or why it is late. */
void poll_write_missing_preview(const Poll *poll, const View *view, Form *form);
