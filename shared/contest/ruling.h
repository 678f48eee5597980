/* The jury's decisions: on the clock, on runs and on teams. They are only ever added. To take one
 * back is another ruling, after which all is computed as if the first had never been made. */
#pragma once

#include "shared/contest/score.h"
#include "shared/contest/verdict.h"

#include <glib.h>

/* The numbers travel in messages: add at the end. */
typedef enum {
    RULING_START,
    RULING_HOLD, /* A scheduled start waits for the jury instead. */
    RULING_PAUSE,
    RULING_RESUME,
    RULING_EXTEND,
    RULING_REMOVE_INTERVAL,
    RULING_EXTRA_TIME,
    RULING_FREEZE,
    RULING_THAW,
    RULING_FINALIZE,
    RULING_ANALYSIS,
    RULING_VERDICT,
    RULING_IGNORE,
    RULING_PENALTY,
    RULING_POINTS,
    RULING_WITHDRAW,
    RULING_DISQUALIFY,
    RULING_UNDO,
    RULING_HOLD_JUDGING,
    RULING_RESUME_JUDGING,
    RULING_TIME_LIMIT,
    RULING_MEMORY_LIMIT,
    RULING_DISABLE, /* For a tester, that is to revoke it. */
    RULING_ENABLE,
    RULING_UNBIND, /* The account's next new address becomes its seat. */
    RULING_DRAIN,
    RULING_UNDRAIN,
    RULING_BIND,
    RULING_KIND_COUNT,
} RulingKind;

/* What a kind of ruling is about. */
typedef enum {
    ABOUT_CLOCK,
    ABOUT_INTERVAL,
    ABOUT_RUN,
    ABOUT_TEAM,
    ABOUT_TEAM_OR_ROOM,
    ABOUT_PROBLEM,
    ABOUT_RULING,
    ABOUT_ACCOUNT, /* Of any role, named as a team is. */
} RulingSubject;

typedef enum {
    AMOUNT_NONE,
    AMOUNT_MS,
    AMOUNT_MINUTES,
    AMOUNT_SCORE,
    AMOUNT_LIMIT_MS,
    AMOUNT_KIB,
} RulingAmount;

typedef struct {
    const char *name; /* In the store, and as the verb of `agon jury`. */
    RulingSubject subject;
    RulingAmount amount;
    bool needs_reason;
    bool can_be_undone;
    bool leaves_standings; /* It bears on how the contest is run, not on its results. */
} RulingForm;

extern const RulingForm ruling_forms[RULING_KIND_COUNT];
RulingKind ruling_kind_parse(const char *name); /* RULING_KIND_COUNT if unknown. */

/* The amount as people type it for this kind: a time, minutes, points or a limit. */
bool ruling_amount_parse(RulingKind kind, const char *text, int64_t *out, GError **error);

/* Texts are NULL, and numbers 0, where the kind has no use for them. */
typedef struct {
    uint32_t id;
    RulingKind kind;
    int64_t at_unix_ms;
    char *author; /* NULL for a start or a freeze that the schedule made. */
    char *reason;

    uint32_t target; /* A run, or the ruling to undo. */
    char *team;      /* A folded login; with a room, those then in it, separated by spaces. */
    char *room;
    char *problem; /* An id. Points with one go to its cell. */
    Verdict verdict;
    bool has_amount; /* Only a verdict may go without its score. */
    int64_t amount;
    int64_t from_unix_ms;
    int64_t to_unix_ms;

    char *subtask; /* The name and the position of the one that an override sets. */
    uint32_t subtask_index;
    bool drops_subtasks; /* An override from a store of format 1 leaves the run only its total. */

    char *address;      /* The seat that an account gets, */
    char *left_address; /* and the one that it leaves. */

    bool is_undone;
} Ruling;

void ruling_free(Ruling *ruling);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ruling, ruling_free)

/* A history of rulings, oldest first. Adding takes the ruling, and gives it the next id. */
GPtrArray *rulings_new(void);
void rulings_add(GPtrArray *rulings, Ruling *ruling);
Ruling *rulings_find(const GPtrArray *rulings, uint32_t id); /* Or NULL. */

bool ruling_names_team(const Ruling *ruling, const char *login);
/* The positions, as guint, of the teams that it names. See account_positions_new. */
GArray *ruling_find_teams(const Ruling *ruling, GHashTable *positions);

/* What it does, as in "team01 gets 20 min of penalty". Caller frees. */
char *ruling_describe(const Ruling *ruling);
