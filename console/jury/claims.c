#include "console/jury/claims.h"

#include "console/ui/frame/form.h"
#include "console/ui/frame/pending_request.h"

bool claim_is_mine(const App *app, const char *holder)
{
    return logins_match(holder, app->me->login);
}

bool claim_is_anothers(const App *app, const char *holder)
{
    return *holder && !claim_is_mine(app, holder);
}

const char *claim_holder_words(const App *app, const char *holder)
{
    return claim_is_mine(app, holder) ? "you" : holder;
}

void claim_send(View *view, ClaimSubject subject, uint32_t id, ClaimMove move)
{
    g_autoptr(Arena) arena = arena_new();
    request_send_aside(view, action_claim(arena, subject, id, move), NULL);
}

bool claim_write_warning(View *view, const char *holder)
{
    if (!claim_is_anothers(view->app, holder))
        return false;
    form_conclusion(view->form, STYLE_WAITING, "! %s has claimed this, and is working on it.",
                    holder);
    return true;
}
