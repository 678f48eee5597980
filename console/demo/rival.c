#include "console/demo/rival.h"

#include "console/actions.h"
#include "console/submission.h"

struct Rival {
    Link *link;
    RivalStyle style;
    GRand *random;
    GQueue plan; /* Submission: those still to be sent. */
    guint timer;
    bool is_done;
    GError *failure;
};

static bool plan_run(Rival *rival, const Stage *stage, const Wire__ProblemSummary *problem,
                     SolutionKind kind, GError **error)
{
    g_autoptr(GPtrArray) paths = stage_solutions(stage, problem, kind);
    if (paths->len == 0)
        return true;
    const char *path = paths->pdata[g_rand_int_range(rival->random, 0, (gint32)paths->len)];
    Submission *submission = submission_read((const char *[]){path, NULL}, error);
    if (!submission)
        return false;
    const Language *language = submission_guess_language(submission, stage->jury->model);
    submission_choose(submission, problem->label, language ? language->id : "");
    g_queue_push_tail(&rival->plan, submission);
    return true;
}

/* It solves the first few problems, with some stumbles, and then fails on any next one. */
static bool plan_contest(Rival *rival, const Stage *stage, GError **error)
{
    const Wire__Contest *contest = stage->jury->model->contest;
    size_t solved_count = g_rand_int_range(rival->random, 2, (gint32)contest->n_problems + 1);
    for (size_t i = 0; i <= solved_count && i < contest->n_problems; i++) {
        bool stumbles = i == solved_count || g_rand_int_range(rival->random, 0, 3) == 0;
        if (stumbles && !plan_run(rival, stage, contest->problems[i], SOLUTIONS_WRONG, error))
            return false;
        if (i < solved_count &&
            !plan_run(rival, stage, contest->problems[i], SOLUTIONS_RIGHT, error))
            return false;
    }
    return true;
}

static void think(Rival *rival, double pauses);

static void on_reply(Wire__Reply *reply, const GError *error, void *data)
{
    Rival *rival = data;
    g_autoptr(Wire__Reply) owned = reply;
    g_autoptr(Arena) arena = arena_new();
    if (error) {
        rival->failure = g_error_copy(error);
    } else if (reply->body_case == WIRE__REPLY__BODY_RECEIPT) {
        link_send(rival->link, action_get_run(arena, reply->receipt->run->id, ANSWER_WHEN_DONE),
                  on_reply, rival);
    } else {
        if (rival->style.on_verdict)
            rival->style.on_verdict(reply->run->run);
        think(rival, g_rand_double_range(rival->random, 0.4, 1.6));
    }
}

static gboolean submit_next(void *data)
{
    Rival *rival = data;
    g_autoptr(Submission) submission = g_queue_pop_head(&rival->plan);
    link_send(rival->link, submission->request, on_reply, rival);
    rival->timer = 0;
    return G_SOURCE_REMOVE;
}

static void think(Rival *rival, double pauses)
{
    rival->is_done = g_queue_is_empty(&rival->plan);
    if (!rival->is_done)
        rival->timer =
            g_timeout_add((guint)(pauses * (double)rival->style.pause_ms), submit_next, rival);
}

Rival *rival_start(const Stage *stage, const char *login, uint32_t number, RivalStyle style,
                   GError **error)
{
    g_autoptr(Identity) identity = stage_identity(stage, login, error);
    if (!identity)
        return NULL;
    Rival *rival = g_new(Rival, 1);
    *rival = (Rival){.link = link_new(identity, (LinkHandlers){0}, NULL),
                     .style = style,
                     .random = g_rand_new_with_seed(number)};
    if (!plan_contest(rival, stage, error)) {
        rival_free(rival);
        return NULL;
    }
    /* The first runs come soon, so that there is something to see. */
    think(rival, 0.07 * number);
    return rival;
}

void rival_free(Rival *rival)
{
    g_clear_handle_id(&rival->timer, g_source_remove);
    link_free(rival->link);
    g_rand_free(rival->random);
    g_queue_clear_full(&rival->plan, (GDestroyNotify)submission_free);
    g_clear_error(&rival->failure);
    g_free(rival);
}

void rival_ask(Rival *rival, const char *problem, const char *question)
{
    g_autoptr(Arena) arena = arena_new();
    link_send(rival->link, action_ask(arena, problem, question), NULL, NULL);
}

bool rival_is_done(const Rival *rival)
{
    return rival->is_done;
}

const GError *rival_failure(const Rival *rival)
{
    return rival->failure;
}
