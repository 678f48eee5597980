/* The runs, rulings and arithmetic behind one cell of the standings, in the broker's words. */
#include "console/jury/jury.h"

#include "console/client/actions.h"
#include "console/ui/frame/pending_request.h"

typedef struct {
    Query query;
    int problem;
} Explanation;

static void draw(View *view, Area body)
{
    Explanation *state = view->state;
    const Placing *team = model_placing(view->model, g_quark_to_string(view->item));
    const Wire__ProblemSummary *problem = model_problem_at(view->model, state->problem);
    if (!team || !problem) {
        view_draw_message(body, "This cell is no longer in the standings.");
        return;
    }
    const Wire__Row *row = team->item;
    g_autoptr(Arena) arena = arena_new();
    const Wire__Reply *reply =
        query_follow(&state->query, view, action_explain(arena, row->team, problem->label), row);
    area_rule(&body, STYLE_PLAIN, "%s on %s %s", team->name, problem->label, problem->name);
    body = area_inset(body, 2);
    bool has_come = reply && reply->body_case == WIRE__REPLY__BODY_EXPLANATION;
    page_write(pager_rewrite(&view->pager, body.width), STYLE_PLAIN, "%s",
               has_come ? reply->explanation : query_excuse(&state->query, view->app));
    pager_draw(&view->pager, body);
}

static void turn_problem(View *view, Press press)
{
    Explanation *state = view->state;
    int count = MAX((int)view->model->contest->n_problems, 1);
    state->problem = (state->problem + count + press_direction(press)) % count;
    pager_clear(&view->pager);
}

static void close_explanation(View *view)
{
    query_clear(&((Explanation *)view->state)->query);
}

static const Binding keys[] = {
    {PRESS_LEFT, "Problem", "Explain the team's previous or next cell", .steer = turn_problem},
    {0},
};

const ViewKind explanation_view = {
    .title = "Explanation",
    .keys = keys,
    .state_bytes = sizeof(Explanation),
    .close = close_explanation,
    .draw = draw,
};
