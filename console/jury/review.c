/* Human judging: the dialog in which a judge confirms or changes a tester's verdict. Its item is
 * the run, which opening it claims. */
#include "console/jury/jury.h"

#include "console/jury/claims.h"
#include "console/ui/frame/errand.h"
#include "console/ui/frame/form.h"
#include "shared/contest/ruling.h"

typedef struct {
    int verdict;
    Field *score, *reason, *password;
} Decision;

static bool is_change(const View *view)
{
    const Wire__Run *run = model_run(view->model, view->item);
    Verdict verdict = ((const Decision *)view->state)->verdict;
    bool has_points = model_counts_points(view->model, model_problem(view->model, run->problem));
    return verdict != VERDICT_NONE && (verdict != run->advice || has_points);
}

static bool read_change(View *view, Arena *arena, Wire__Request *request)
{
    const Decision *decision = view->state;
    Wire__Review *review = request->review;
    g_autoptr(GError) error = NULL;
    review->has_score = !field_is_blank(decision->score);
    if (review->has_score &&
        !ruling_amount_parse(RULING_VERDICT, field_trimmed(arena, decision->score), &review->score,
                             &error))
        form_complain(view->form, "%s.", error->message);
    else if (!*review->reason)
        form_complain(view->form, "Give a reason. It is kept in the run's history.");
    else
        return jury_prove(view, arena, request, decision->password);
    return false;
}

static void send_review(View *view)
{
    const Decision *decision = view->state;
    g_autoptr(Arena) arena = arena_new();
    Wire__Request *request = is_change(view) ? action_review(arena, view->item, decision->verdict,
                                                             field_trimmed(arena, decision->reason))
                                             : action_review(arena, view->item, VERDICT_NONE, NULL);
    if (!is_change(view) || read_change(view, arena, request))
        errand_send(view, request, (Sequel){.news = "The team has its verdict."});
}

static void take_over(View *view)
{
    claim_send(view, CLAIM_OF_RUN, view->item, CLAIM_TAKE_OVER);
    form_restart(view->form);
}

static void give_back(View *view)
{
    claim_send(view, CLAIM_OF_RUN, view->item, CLAIM_RELEASE);
    desk_close(view);
}

static void compose_decision(View *view, Form *form, const Wire__Run *run)
{
    Decision *decision = view->state;
    Phrase advice = words_for_outcome(run->advice, run->failed_test);
    form_label(form, "Advice");
    page_write(form->page, (Style)advice.tone, "%c %s", tone_sign(advice.tone), advice.text);
    form_choice(form, "Verdict", &decision->verdict, VERDICT_NONE, VERDICT_CE, "%s",
                decision->verdict ? verdict_words(decision->verdict) : "as advised");
    if (!is_change(view))
        return;
    if (model_counts_points(view->model, model_problem(view->model, run->problem)))
        form_field(form, "Points", decision->score, 1);
    form_field(form, "Reason", decision->reason, 2);
    form_field(form, "Password", decision->password, 1);
}

static void compose(View *view, Form *form)
{
    const Wire__Run *run = model_run(view->model, view->item);
    if (!run || (run->stage != WIRE__STAGE__IN_REVIEW && !errand_is_awaited(view))) {
        form_paragraph(form, STYLE_WAITING, "! Another judge has decided this run meanwhile.");
        form_button(form, desk_close, "Close");
        return;
    }
    form_title(form, "Judge run %u · %s · %s", run->id, run->team_name, run->problem);
    compose_decision(view, form, run);
    form_paragraph(form, STYLE_FAINT, "The team sees nothing until you send the verdict.");
    bool is_taken = claim_write_warning(view, run->claimed_by);
    if (!is_taken)
        form_button(form, send_review, is_change(view) ? "Send this verdict" : "Confirm");
    form_button(form, desk_close, "Look again");
    form_button(form, is_taken ? take_over : give_back, is_taken ? "Take over" : "Give back");
}

static void close_decision(View *view)
{
    Decision *decision = view->state;
    field_free(decision->score);
    field_free(decision->password);
}

void review_open(View *view)
{
    static const ViewKind review_dialog = {
        .title = "Judge a run",
        .state_bytes = sizeof(Decision),
        .close = close_decision,
        .compose = compose,
    };
    const Wire__Run *run = jury_run_in(view);
    if (!run || run->stage != WIRE__STAGE__IN_REVIEW) {
        desk_tell(view->desk, TONE_PLAIN,
                  "Choose a run that waits for a judge. o overrides others.");
        return;
    }
    if (!*run->claimed_by)
        claim_send(view, CLAIM_OF_RUN, run->id, CLAIM_TAKE);
    *(Decision *)desk_open(view->desk, &review_dialog, run->id)->state = (Decision){
        .score = field_new(FIELD_LINE),
        .reason = desk_draft(view->desk, FIELD_LINE, "review %u", run->id),
        .password = field_new(FIELD_SECRET),
    };
}
