#include "console/client/actions.h"

Wire__Request *action_watch(Arena *arena)
{
    Wire__Request *request = wire_request(arena, WIRE__REQUEST__BODY_LOOK);
    Wire__Look *look = request->look;
    look->runs = look->standings = look->clarifications = look->operations = true;
    look->tasks = look->keeps_watching = true;
    return request;
}

Wire__Request *action_get_statement(Arena *arena, const char *problem)
{
    Wire__Request *request = wire_request(arena, WIRE__REQUEST__BODY_GET_STATEMENT);
    request->get_statement->problem = arena_text(arena, problem);
    request->get_statement->language = arena_text(arena, g_get_language_names()[0]);
    return request;
}

Wire__Request *action_get_run(Arena *arena, uint32_t run, Patience patience)
{
    Wire__Request *request = wire_request(arena, WIRE__REQUEST__BODY_GET_RUN);
    request->get_run->run = run;
    request->get_run->awaits_verdict = patience == ANSWER_WHEN_DONE;
    return request;
}

Wire__Request *action_ask(Arena *arena, const char *problem, const char *text)
{
    Wire__Request *request = wire_request(arena, WIRE__REQUEST__BODY_ASK);
    request->ask->problem = arena_text(arena, problem);
    request->ask->text = arena_text(arena, text);
    return request;
}

Wire__Request *action_call_for_help(Arena *arena, const char *text)
{
    Wire__Request *request = wire_request(arena, WIRE__REQUEST__BODY_CALL_FOR_HELP);
    request->call_for_help->text = arena_text(arena, text);
    return request;
}

Wire__Request *action_rule(Arena *arena, RulingKind kind, const char *reason)
{
    Wire__Request *request = wire_request(arena, WIRE__REQUEST__BODY_RULE);
    request->rule->kind = kind;
    request->rule->reason = arena_text(arena, reason);
    return request;
}

Wire__Request *action_reload(Arena *arena)
{
    return wire_request(arena, WIRE__REQUEST__BODY_RELOAD);
}

Wire__Request *action_preview_reload(Arena *arena)
{
    return wire_request(arena, WIRE__REQUEST__BODY_PREVIEW_RELOAD);
}

Wire__Request *action_explain(Arena *arena, const char *team, const char *problem)
{
    Wire__Request *request = wire_request(arena, WIRE__REQUEST__BODY_EXPLAIN);
    request->explain->team = arena_text(arena, team);
    request->explain->problem = arena_text(arena, problem);
    return request;
}

Wire__Request *action_start_rejudge(Arena *arena, const char *filter, const char *reason)
{
    Wire__Request *request = wire_request(arena, WIRE__REQUEST__BODY_START_REJUDGE);
    request->start_rejudge->filter = arena_text(arena, filter);
    request->start_rejudge->reason = arena_text(arena, reason);
    return request;
}

Wire__Request *action_get_rejudge(Arena *arena, uint32_t rejudge, Patience patience)
{
    Wire__Request *request = wire_request(arena, WIRE__REQUEST__BODY_GET_REJUDGE);
    request->get_rejudge->rejudge = rejudge;
    request->get_rejudge->awaits_trial = patience == ANSWER_WHEN_DONE;
    return request;
}

Wire__Request *action_discard_rejudge(Arena *arena, uint32_t rejudge)
{
    Wire__Request *request = wire_request(arena, WIRE__REQUEST__BODY_DECIDE_REJUDGE);
    request->decide_rejudge->rejudge = rejudge;
    request->decide_rejudge->decision = WIRE__REJUDGE_STATE__DISCARDED;
    return request;
}

Wire__Request *action_apply_rejudge(Arena *arena, uint32_t rejudge)
{
    Wire__Request *request = action_discard_rejudge(arena, rejudge);
    request->decide_rejudge->decision = WIRE__REJUDGE_STATE__APPLIED;
    return request;
}
