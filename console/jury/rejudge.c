/* A rejudge's two dialogs: the reason, and then the preview with the decision. */
#include "console/jury/jury.h"

#include "console/actions.h"
#include "console/ui/frame/errand.h"
#include "console/ui/frame/form.h"

#include <string.h>

#define BAR_COLUMNS 20
/* Other teams go on solving while the preview is open, which changes its ranks. */
#define PREVIEW_LIFE_MS (3 * MS_PER_S)

bool rejudge_is_open(const Wire__Rejudge *rejudge)
{
    return rejudge->state == WIRE__REJUDGE_STATE__TRYING ||
           rejudge->state == WIRE__REJUDGE_STATE__READY;
}

static const char *describe_filter(const char *filter)
{
    return filter[strspn(filter, " ")] ? filter : "all runs";
}

typedef struct {
    Query query;
    int64_t asked_mono_ms;
} Preview;

/* NULL until it has come. */
static const Wire__Rejudge *follow_rejudge(View *view)
{
    Preview *preview = view->state;
    if (view->desk->now_mono_ms - preview->asked_mono_ms >= PREVIEW_LIFE_MS) {
        preview->asked_mono_ms = view->desk->now_mono_ms;
        query_expire(&preview->query);
    }
    g_autoptr(Arena) arena = arena_new();
    const Wire__Request *request = action_get_rejudge(arena, view->item, ANSWER_AT_ONCE);
    const void *summary = model_rejudge(view->model, view->item);
    const Wire__Reply *reply =
        query_follow(&preview->query, view, request, summary ? summary : request);
    return reply && reply->body_case == WIRE__REPLY__BODY_REJUDGE ? reply->rejudge : NULL;
}

static unsigned count_changes(const Model *model, const Wire__Rejudge *rejudge)
{
    unsigned count = 0;
    for (size_t i = 0; i < rejudge->n_changes; i++)
        count += change_matters(model, rejudge->changes[i]);
    return count;
}

static void write_trial(Form *form, const Model *model, const Wire__Rejudge *rejudge)
{
    unsigned changes = count_changes(model, rejudge);
    form_title(form, "Rejudge %u, of %s", rejudge->id, describe_filter(rejudge->filter));
    form_label(form, "Reason");
    page_write(form->page, STYLE_PLAIN, "%s", rejudge->reason);
    form_label(form, "Trial");
    page_bar(form->page, STYLE_KEY, BAR_COLUMNS, rejudge->tried_count, rejudge->run_count);
    page_write(form->page, STYLE_PLAIN, "  %u of %u judged · %u result%s", rejudge->tried_count,
               rejudge->run_count, changes, changes == 1 ? " changes" : "s change");
}

static void write_grid(Form *form, const Grid *grid)
{
    page_gap(form->page);
    form->page->indent = 0;
    grid_write(grid, form->page);
}

static void write_changes(Form *form, const Model *model, const Wire__Rejudge *rejudge)
{
    static const Column columns[] = {
        {"Run", .alignment = ALIGN_RIGHT},
        {"Team", 8, .most_width = 28},
        {.title = ""},
        {.title = "Now"},
        {.title = "After"},
        {0},
    };
    g_autoptr(Grid) grid = grid_new(columns);
    for (size_t i = 0; i < rejudge->n_changes; i++) {
        const Wire__VerdictChange *change = rejudge->changes[i];
        if (!change_matters(model, change))
            continue;
        grid_add(grid, STYLE_PLAIN, "%u", change->run->id);
        grid_add(grid, STYLE_PLAIN, "%s", change->run->team_name);
        grid_add(grid, STYLE_STRONG, "%s", change->run->problem);
        grid_add_phrase(grid, words_before_change(model, change));
        grid_add_phrase(grid, words_after_change(model, change));
    }
    write_grid(form, grid);
}

static void add_step(Grid *grid, const char *before, const char *after)
{
    if (strcmp(before, after) == 0)
        grid_add(grid, STYLE_FAINT, "%s", before);
    else
        grid_add(grid, STYLE_PLAIN, "%s → %s", before, after);
}

static void add_move(Grid *grid, const Model *model, const Wire__Move *move)
{
    Totals before = words_for_place(model, move->before);
    Totals after = words_for_place(model, move->after);
    grid_add(grid, STYLE_PLAIN, "%s", move->name);
    for (size_t i = 0; i < before.count; i++)
        add_step(grid, before.at[i].value.text, after.at[i].value.text);
    add_step(grid, words_for_rank(move->before->rank).text, words_for_rank(move->after->rank).text);
}

static void write_moves(Form *form, const Model *model, const Wire__Rejudge *rejudge)
{
    Totals totals = words_for_place(model, &(Wire__Place){0});
    Column columns[G_N_ELEMENTS(totals.at) + 3] = {{"Standings", 10, .most_width = 33}};
    for (size_t i = 0; i <= totals.count; i++)
        columns[i + 1] =
            (Column){i < totals.count ? totals.at[i].title : "Rank", .alignment = ALIGN_RIGHT};
    g_autoptr(Grid) grid = grid_new(columns);
    for (size_t i = 0; i < rejudge->n_moves; i++)
        if (rejudge->moves[i]->before && rejudge->moves[i]->after)
            add_move(grid, model, rejudge->moves[i]);
    write_grid(form, grid);
}

static void write_preview(Form *form, const Model *model, const Wire__Rejudge *rejudge)
{
    write_trial(form, model, rejudge);
    form_conclusion(form, STYLE_PLAIN,
                    "Nothing has changed yet. Cancel leaves it open on the Overview.");
    if (count_changes(model, rejudge) > 0)
        write_changes(form, model, rejudge);
    if (rejudge->n_moves > 0)
        write_moves(form, model, rejudge);
}

static void apply(View *view)
{
    const Wire__Rejudge *shown = follow_rejudge(view);
    g_autoptr(Arena) arena = arena_new();
    if (!shown || shown->state == WIRE__REJUDGE_STATE__TRYING)
        form_complain(view->form, "Wait for the trial to end, so that you see what you apply.");
    else
        errand_send(view, action_apply_rejudge(arena, view->item),
                    (Sequel){.news = "The rejudge is applied."});
}

static void discard(View *view)
{
    g_autoptr(Arena) arena = arena_new();
    errand_send(view, action_discard_rejudge(arena, view->item),
                (Sequel){.news = "The rejudge is discarded. No verdict has changed."});
}

static void compose_preview(View *view, Form *form)
{
    const Wire__Rejudge *summary = model_rejudge(view->model, view->item);
    if (summary && !rejudge_is_open(summary) && !errand_is_awaited(view)) {
        form_paragraph(form, STYLE_WAITING, "! Another judge has %s this rejudge meanwhile.",
                       summary->state == WIRE__REJUDGE_STATE__APPLIED ? "applied" : "discarded");
        form_button(form, desk_close, "Close");
        return;
    }
    const Wire__Rejudge *rejudge = follow_rejudge(view);
    unsigned changes = rejudge ? count_changes(view->model, rejudge) : 0;
    if (rejudge)
        write_preview(form, view->model, rejudge);
    else
        form_paragraph(form, STYLE_PLAIN, "%s",
                       query_excuse(&((Preview *)view->state)->query, view->desk));
    form_button(form, apply, changes ? "Apply %u change%s" : "Apply", changes,
                text_plural(changes));
    form_button(form, discard, "Discard");
    form_start_here(form);
    form_button(form, desk_close, "Cancel");
}

static void close_preview(View *view)
{
    query_clear(&((Preview *)view->state)->query);
}

static const ViewKind preview_dialog = {
    .title = "Rejudge",
    .state_bytes = sizeof(Preview),
    .close = close_preview,
    .compose = compose_preview,
};

void rejudge_open_preview(Desk *desk, ItemId rejudge)
{
    desk_open(desk, &preview_dialog, rejudge);
}

typedef struct {
    char *filter;
    unsigned run_count;
    Field *reason;
} Proposal;

static void show_trial(Desk *desk, const Wire__Reply *reply)
{
    if (reply->body_case != WIRE__REPLY__BODY_REJUDGE)
        return;
    all_runs_unmark(desk_top(desk));
    rejudge_open_preview(desk, reply->rejudge->id);
    if (reply->rejudge->n_skipped_runs > 0)
        desk_tell(desk, TONE_WAITING, "Runs left out because they have no verdict yet: %zu.",
                  reply->rejudge->n_skipped_runs);
}

static void start_trial(View *view)
{
    const Proposal *proposal = view->state;
    g_autoptr(Arena) arena = arena_new();
    if (field_is_blank(proposal->reason))
        form_complain(view->form, "Give a reason. It is kept in each run's history.");
    else
        errand_send(view,
                    action_start_rejudge(arena, proposal->filter, field_text(proposal->reason)),
                    (Sequel){.draft = proposal->reason, .go_on = show_trial});
}

static void compose_proposal(View *view, Form *form)
{
    const Proposal *proposal = view->state;
    form_title(form, "Rejudge %u run%s", proposal->run_count, text_plural(proposal->run_count));
    form_label(form, "Runs");
    page_write_cut(form->page, STYLE_PLAIN, "%s", describe_filter(proposal->filter));
    form_field(form, "Reason", proposal->reason, 2);
    form_paragraph(form, STYLE_FAINT,
                   "They are judged again on the side. You see what would change, and teams see "
                   "nothing unless you then apply it.");
    form_button(form, start_trial, "Start the trial");
    form_button(form, desk_close, "Cancel");
}

static void close_proposal(View *view)
{
    g_free(((Proposal *)view->state)->filter);
}

static const ViewKind proposal_dialog = {
    .title = "Rejudge",
    .state_bytes = sizeof(Proposal),
    .close = close_proposal,
    .compose = compose_proposal,
};

void rejudge_open(View *view, const char *filter, unsigned run_count)
{
    Field *reason = desk_draft(view->desk, FIELD_LINE, "reason");
    *(Proposal *)desk_open(view->desk, &proposal_dialog, 0)->state =
        (Proposal){g_strdup(filter), run_count, reason};
}
