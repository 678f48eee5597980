#include "shared/wire/rival.h"

struct Rival {
    Link *link;
    RivalStyle style;
    GRand *random;
    GQueue plan; /* Wire__Request: those with no verdict yet. */
    guint timer;
    GError *failure;
};

static gboolean submit_next(void *data);

static void await_verdict(Rival *rival, uint32_t run, ReplyFunc on_reply)
{
    g_autoptr(Arena) arena = arena_new();
    Wire__Request *request = wire_request(arena, WIRE__REQUEST__BODY_GET_RUN);
    request->get_run->run = run;
    request->get_run->awaits_verdict = true;
    link_send(rival->link, request, on_reply, rival);
}

static void take_verdict(Rival *rival, const Wire__Run *run)
{
    if (rival->style.on_verdict)
        rival->style.on_verdict(run);
    wire_free(g_queue_pop_head(&rival->plan));
    double pause_ms = g_rand_double_range(rival->random, 0.4, 1.6) * (double)rival->style.pause_ms;
    if (!g_queue_is_empty(&rival->plan))
        rival->timer = g_timeout_add((guint)pause_ms, submit_next, rival);
}

static void on_reply(Wire__Reply *reply, const GError *error, void *data)
{
    Rival *rival = data;
    g_autoptr(Wire__Reply) owned = reply;
    if (error && !rival->failure)
        rival->failure = g_error_copy(error);
    else if (reply && reply->body_case == WIRE__REPLY__BODY_RECEIPT)
        await_verdict(rival, reply->receipt->run->id, on_reply);
    else if (reply && reply->body_case == WIRE__REPLY__BODY_RUN)
        take_verdict(rival, reply->run->run);
}

static gboolean submit_next(void *data)
{
    Rival *rival = data;
    link_send(rival->link, g_queue_peek_head(&rival->plan), on_reply, rival);
    rival->timer = 0;
    return G_SOURCE_REMOVE;
}

Rival *rival_new(const Identity *identity, uint32_t seed, RivalStyle style)
{
    Rival *rival = g_new(Rival, 1);
    *rival = (Rival){link_new(identity, (LinkHandlers){0}, NULL), style,
                     .random = g_rand_new_with_seed(seed)};
    return rival;
}

void rival_free(Rival *rival)
{
    g_clear_handle_id(&rival->timer, g_source_remove);
    link_free(rival->link);
    g_rand_free(rival->random);
    g_queue_clear_full(&rival->plan, wire_free);
    g_clear_error(&rival->failure);
    g_free(rival);
}

void rival_plan(Rival *rival, const Wire__Request *submit)
{
    if (g_queue_is_empty(&rival->plan))
        rival->timer = g_timeout_add((guint)rival->style.first_pause_ms, submit_next, rival);
    g_queue_push_tail(&rival->plan, wire_clone(submit));
}

void rival_ask(Rival *rival, const char *problem, const char *question)
{
    g_autoptr(Arena) arena = arena_new();
    Wire__Request *request = wire_request(arena, WIRE__REQUEST__BODY_ASK);
    request->ask->problem = arena_text(arena, problem);
    request->ask->text = arena_text(arena, question);
    link_send(rival->link, request, on_reply, rival);
}

bool rivals_are_finished(const GPtrArray *rivals, GError **error)
{
    bool are_done = true;
    for (guint i = 0; i < rivals->len; i++) {
        const Rival *rival = rivals->pdata[i];
        if (rival->failure) {
            g_propagate_error(error, g_error_copy(rival->failure));
            return true;
        }
        are_done &= rival->plan.length == 0;
    }
    return are_done;
}
