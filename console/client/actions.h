/* The requests that people make. A key on a screen and its shell command both call these. */
#pragma once

#include "shared/contest/clock.h"
#include "shared/wire/message.h"

/* All that a screen shows, now and as it changes. */
Wire__Request *action_watch(Arena *arena);

/* In the language of the user's locale, unless the caller sets another. */
Wire__Request *action_get_statement(Arena *arena, const char *problem);

typedef enum { ANSWER_AT_ONCE, ANSWER_WHEN_DONE } Patience;
Wire__Request *action_get_run(Arena *arena, uint32_t run, Patience patience);

Wire__Request *action_call_for_help(Arena *arena, const char *text);

/* A NULL or empty problem makes it general. */
Wire__Request *action_ask(Arena *arena, const char *problem, const char *text);

/* The reason may be NULL. Fill in what else the kind needs; see Ruling in agon.proto. */
Wire__Request *action_rule(Arena *arena, RulingKind kind, const char *reason);
Wire__Request *action_reload(Arena *arena);
Wire__Request *action_preview_reload(Arena *arena);
Wire__Request *action_explain(Arena *arena, const char *team, const char *problem);

/* Runs are tried on the side; nothing changes until the rejudge is applied. */
Wire__Request *action_start_rejudge(Arena *arena, const char *filter, const char *reason);
Wire__Request *action_get_rejudge(Arena *arena, uint32_t rejudge, Patience patience);
Wire__Request *action_apply_rejudge(Arena *arena, uint32_t rejudge);
Wire__Request *action_discard_rejudge(Arena *arena, uint32_t rejudge);
