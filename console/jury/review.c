/* Human judging: the dialog in which a judge confirms or changes a tester's verdict. Its item is
 * the run, which opening it claims. */
#include "console/jury/jury.h"

#include "console/jury/claims.h"
#include "console/jury/rulings.h"
#include "console/ui/frame/form.h"
#include "console/ui/frame/pending_request.h"

static void confirm_advice(View *view)
{
    g_autoptr(Arena) arena = arena_new();
    request_send(view, action_review(arena, view->item),
                 (FollowUp){.news = "The team has its verdict."});
}

static void override_advice(View *view)
{
    App *app = view->app;
    Subject subject = {.run = view->item};
    app_close(view);
    ruling_open(app, RULING_VERDICT, subject);
}

static void take_over(View *view)
{
    claim_send(view, CLAIM_OF_RUN, view->item, CLAIM_TAKE_OVER);
    form_restart(view->form);
}

static void give_back(View *view)
{
    claim_send(view, CLAIM_OF_RUN, view->item, CLAIM_RELEASE);
    app_close(view);
}

static void compose(View *view, Form *form)
{
    const Wire__Run *run = model_run(view->model, view->item);
    if (!run || (run->stage != WIRE__STAGE__IN_REVIEW && !request_is_awaited(view))) {
        form_paragraph(form, STYLE_WAITING, "! Another judge has decided this run meanwhile.");
        form_button(form, app_close, "Close");
        return;
    }
    form_title(form, "Judge run %u · %s · %s", run->id, run->team_name, run->problem);
    Phrase advice = words_for_outcome(run->advice, run->failed_test);
    form_label(form, "Advice");
    page_write(form->page, (Style)advice.tone, "%c %s", tone_sign(advice.tone), advice.text);
    form_paragraph(form, STYLE_FAINT, "The team sees nothing until you confirm or change it.");
    bool is_taken = claim_write_warning(view, run->claimed_by);
    if (!is_taken) {
        form_button(form, confirm_advice, "Confirm");
        form_button(form, override_advice, "Change");
    }
    form_button(form, app_close, "Look again");
    form_button(form, is_taken ? take_over : give_back, is_taken ? "Take over" : "Give back");
}

void review_open(View *view)
{
    static const ViewKind review_dialog = {.title = "Judge a run", .compose = compose};
    const Wire__Run *run = jury_run_in(view);
    if (!run || run->stage != WIRE__STAGE__IN_REVIEW) {
        app_tell(view->app, TONE_PLAIN, "Choose a run that waits for a judge. o overrides others.");
        return;
    }
    if (!*run->claimed_by)
        claim_send(view, CLAIM_OF_RUN, run->id, CLAIM_TAKE);
    app_open(view->app, &review_dialog, run->id);
}
