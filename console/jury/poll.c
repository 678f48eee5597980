#include "console/jury/poll.h"

#define LIFE_MS (3 * MS_PER_S)

const Wire__Reply *poll_follow(Poll *poll, View *view, const Wire__Request *request,
                               const void *version, Wire__Reply__BodyCase body)
{
    if (poll->query.is_waiting || !poll->query.version)
        poll->asked_mono_ms = view->app->now_mono_ms;
    if (view->app->now_mono_ms - poll->asked_mono_ms >= LIFE_MS)
        query_expire(&poll->query);
    const Wire__Reply *reply =
        query_follow(&poll->query, view, request, version ? version : request);
    return reply && reply->body_case == body ? reply : NULL;
}

void poll_write_missing_preview(const Poll *poll, const View *view, Form *form)
{
    if (poll->query.failure)
        form_paragraph(form, STYLE_BAD, "! It would be refused: %s", poll->query.failure);
    else
        form_paragraph(form, STYLE_FAINT, "%s", query_excuse(&poll->query, view->app));
}
