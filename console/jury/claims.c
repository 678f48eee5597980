#include "console/jury/claims.h"

#include "console/ui/frame/errand.h"
#include "console/ui/frame/form.h"

bool claim_is_mine(const Desk *desk, const char *holder)
{
    return logins_match(holder, desk->me->login);
}

bool claim_is_anothers(const Desk *desk, const char *holder)
{
    return *holder && !claim_is_mine(desk, holder);
}

const char *claim_holder_words(const Desk *desk, const char *holder)
{
    return claim_is_mine(desk, holder) ? "you" : holder;
}

void claim_send(View *view, ClaimSubject subject, uint32_t id, ClaimMove move)
{
    g_autoptr(Arena) arena = arena_new();
    errand_send_aside(view, action_claim(arena, subject, id, move), NULL);
}

bool claim_write_warning(View *view, const char *holder)
{
    if (!claim_is_anothers(view->desk, holder))
        return false;
    form_conclusion(view->form, STYLE_WAITING, "! %s has claimed this, and is working on it.",
                    holder);
    return true;
}
