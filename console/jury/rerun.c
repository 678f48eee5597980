/* Running a run again, unscored: the dialog, and the screen that waits for the spread. The item of
 * each is the run. */
#include "console/jury/jury.h"

#include "console/jury/spread.h"
#include "console/ui/frame/form.h"
#include "console/ui/frame/pending_request.h"

typedef struct {
    Wire__Request *request;
    Query query;
    int64_t asked_mono_ms;
} Waiting;

static void draw_spread(View *view, Area body)
{
    Waiting *waiting = view->state;
    const Wire__Reply *reply =
        query_follow(&waiting->query, view, waiting->request, waiting->request);
    const Wire__Run *run = model_run(view->model, view->item);
    area_rule(&body, STYLE_PLAIN, "Run %u again, unscored · it stands at %s", view->item,
              run ? words_for_run(run).text : "nothing");
    body = area_inset(body, 2);
    Page *page = pager_rewrite(&view->pager, body.width);
    if (reply && reply->body_case == WIRE__REPLY__BODY_SPREAD)
        spread_write(page, reply->spread);
    else if (waiting->query.failure)
        page_write(page, STYLE_BAD, "! %s", waiting->query.failure);
    else
        page_write(page, STYLE_WAITING, "? Running for %s. You can use other tabs meanwhile.",
                   format_age(view->app->now_mono_ms - waiting->asked_mono_ms).text);
    pager_draw(&view->pager, body);
}

static void close_spread(View *view)
{
    Waiting *waiting = view->state;
    wire_free(waiting->request);
    query_clear(&waiting->query);
}

const ViewKind spread_view = {
    .title = "Reruns", .state_bytes = sizeof(Waiting), .close = close_spread, .draw = draw_spread};

enum { ON_ANY, ON_EACH, ON_FIRST }; /* From ON_FIRST on, one of those that are online. */

typedef struct {
    int times;
    int where;
    GPtrArray *online; /* Logins, as they were on opening. */
} RerunChoice;

static void start(View *view)
{
    const RerunChoice *plan = view->state;
    App *app = view->app;
    ItemId run = view->item;
    g_autofree char **testers = g_new0(char *, plan->online->len + 1);
    for (int i = 0, count = 0; i < (int)plan->online->len; i++)
        if (plan->where == ON_EACH || plan->where == ON_FIRST + i)
            testers[count++] = plan->online->pdata[i];
    g_autoptr(Arena) arena = arena_new();
    Wire__Request *request = wire_clone(action_rerun(arena, run, plan->times, testers));
    app_close(view);
    *(Waiting *)app_open(app, &spread_view, run)->state =
        (Waiting){.request = request, .asked_mono_ms = app->now_mono_ms};
}

static void compose(View *view, Form *form)
{
    RerunChoice *plan = view->state;
    form_title(form, "Run %u again", view->item);
    form_choice(form, "Times", &plan->times, 1, MAX_RERUN_TIMES, "%d", plan->times);
    form_choice(form, "On", &plan->where, ON_ANY, ON_EACH + (int)plan->online->len, "%s",
                plan->where == ON_ANY    ? "whichever tester is free"
                : plan->where == ON_EACH ? "each tester that is online"
                                         : (char *)plan->online->pdata[plan->where - ON_FIRST]);
    form_paragraph(form, STYLE_FAINT, "Nothing is scored, and the team sees nothing.");
    form_button(form, start, "Run");
    form_button(form, app_close, "Cancel");
}

static void close_plan(View *view)
{
    g_ptr_array_unref(((RerunChoice *)view->state)->online);
}

void rerun_open(View *view)
{
    static const ViewKind plan_dialog = {.title = "Rerun",
                                         .state_bytes = sizeof(RerunChoice),
                                         .close = close_plan,
                                         .compose = compose};
    const Wire__Run *run = jury_run_in(view);
    const Wire__Health *health = view->model->health;
    if (!run) {
        app_tell(view->app, TONE_PLAIN, "Choose a run under Runs first.");
        return;
    }
    RerunChoice *plan = app_open(view->app, &plan_dialog, run->id)->state;
    *plan =
        (RerunChoice){.times = USUAL_RERUN_TIMES, .online = g_ptr_array_new_with_free_func(g_free)};
    for (size_t i = 0; health && i < health->n_testers; i++)
        if (health->testers[i]->is_online && !health->testers[i]->is_drained)
            g_ptr_array_add(plan->online, g_strdup(health->testers[i]->login));
}
