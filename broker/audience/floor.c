/* What is seen of floor work. */
#include "broker/audience/audience.h"

Wire__Task *audience_task(const Audience *audience, const Task *task)
{
    bool is_staff = ROLE_BIT(audience->member->account->role) & ROLES_STAFF;
    if (!is_staff && (task->team != audience->member || task->kind == WIRE__TASK_KIND__BALLOON))
        return NULL;
    Arena *arena = audience->arena;
    const Ledger *ledger = audience->ledger;
    const Account *team = task->team->account;
    Wire__Task *message = wire_new(arena, task);
    message->id = task->id;
    message->kind = task->kind;
    message->state = task->state;
    message->team = arena_text(arena, team->login);
    message->team_name = arena_text(arena, team->name);
    message->room = arena_text(arena, team->room);
    message->seat = arena_text(arena, team->seat);
    message->contest_ms = clock_contest_ms(ledger->terms->clock, task->made_unix_ms);
    message->text = arena_text(arena, task->text);
    message->fault = arena_text(arena, task->fault);
    if (is_staff)
        message->taken_by = arena_text(arena, task->taken_by);
    if (task->kind == WIRE__TASK_KIND__BALLOON) {
        const Problem *problem = ledger->problems->pdata[task->problem];
        message->problem = arena_text(arena, problem->label);
        message->color = arena_text(arena, problem->color);
        message->is_first =
            standings_is_first(ledger->public_standings, task->team->index, task->problem);
    }
    return message;
}
