#include "console/ui/frame/confirm.h"

#include "console/ui/frame/app.h"
#include "console/ui/frame/form.h"

typedef struct {
    Confirmation confirmation;
    char *consequence;
} ConfirmDialog;

static void agree(View *view)
{
    Action act = ((ConfirmDialog *)view->state)->confirmation.act;
    View *asker = view->below;
    app_close(view);
    act(asker);
}

static void compose(View *view, Form *form)
{
    const ConfirmDialog *question = view->state;
    form_title(form, "%s", question->confirmation.title);
    page_write(form->page, STYLE_PLAIN, "%s", question->consequence);
    form_button(form, agree, "%s", question->confirmation.verb);
    if (question->confirmation.starts_on_cancel)
        form_start_here(form);
    form_button(form, app_close, _("Cancel"));
}

static void close_question(View *view)
{
    g_free(((ConfirmDialog *)view->state)->consequence);
}

static const ViewKind question_dialog = {
    .title = N_("Are you sure?"),
    .state_bytes = sizeof(ConfirmDialog),
    .close = close_question,
    .compose = compose,
};

void confirm(View *view, Confirmation confirmation, const char *consequence_format, ...)
{
    g_autofree char *consequence = FORMATTED(consequence_format);
    ConfirmDialog *question = app_open(view->app, &question_dialog, 0)->state;
    *question = (ConfirmDialog){confirmation, g_steal_pointer(&consequence)};
}

bool confirm_is_asking(const View *view, Action act)
{
    return view->kind == &question_dialog &&
           ((ConfirmDialog *)view->state)->confirmation.act == act;
}
