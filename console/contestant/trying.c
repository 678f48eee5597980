#include "console/contestant/trying.h"

#include "console/contestant/sources.h"
#include "console/ui/frame/pending_request.h"
#include "console/ui/panes/try_report.h"
#include "shared/base/files.h"

#define TEXT_ROWS 2

enum { INPUT_SAMPLES, INPUT_TYPED, INPUT_FIRST_FILE };

typedef struct {
    GStrv paths;
    int input_choice;
    Wire__Request *request;
    Query query;
} Try;

static Field *typed_input(const View *view)
{
    return app_draft(view->app, FIELD_PROSE, "input");
}

static void open_input(TryInput *input, const View *view)
{
    input->files = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) all = candidates_in(view->model, ".");
    for (guint i = 0; i < all->len; i++) {
        const Candidate *file = all->pdata[i];
        if (!file->is_folder &&
            (g_str_has_suffix(file->path, ".in") || g_str_has_suffix(file->path, ".txt")))
            g_ptr_array_add(input->files, g_strdup(file->path));
    }
    int before = try_request(view->below) ? ((const Try *)view->below->state)->input_choice : 0;
    input->choice = before < INPUT_FIRST_FILE + (int)input->files->len ? before : INPUT_SAMPLES;
}

static const char *chosen_file(const TryInput *input)
{
    return input->choice >= INPUT_FIRST_FILE ? input->files->pdata[input->choice - INPUT_FIRST_FILE]
                                             : NULL;
}

void try_input_compose(TryInput *input, View *view, Form *form)
{
    if (!input->files)
        open_input(input, view);
    const char *kind = input->choice == INPUT_TYPED ? _("what you type") : _("the samples");
    form_choice(form, _("Input"), &input->choice, 0, INPUT_FIRST_FILE + (int)input->files->len - 1,
                "%s", chosen_file(input) ? chosen_file(input) : kind);
    if (input->choice == INPUT_SAMPLES)
        page_write(form->page, STYLE_FAINT, "  %s", _("or your own"));
    if (input->choice != INPUT_TYPED)
        return;
    page_write(form->page, STYLE_FAINT, "  %s", _("Ctrl-N begins a new line"));
    form_field(form, "", typed_input(view), TEXT_ROWS);
}

void try_input_clear(TryInput *input)
{
    g_clear_pointer(&input->files, g_ptr_array_unref);
}

static GBytes *read_input(const View *dialog, const TryInput *input, GError **error)
{
    if (chosen_file(input))
        return file_read(chosen_file(input), MAX_TRY_INPUT_BYTES, error);
    const char *text = field_text(typed_input(dialog));
    return g_string_free_to_bytes(
        g_string_append(g_string_new(text), g_str_has_suffix(text, "\n") ? "" : "\n"));
}

void try_start(View *dialog, const TryInput *input, Submission *submission,
               const char *const *paths)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) own =
        input->choice == INPUT_SAMPLES ? NULL : read_input(dialog, input, &error);
    if (error) {
        form_complain(dialog->form, "%s", error->message);
        return;
    }
    App *app = dialog->app;
    Try try = {g_strdupv((char **)paths), input->choice,
               .request = wire_clone(submission_as_try(submission, own))};
    app_close(try_request(dialog->below) ? dialog->below : dialog);
    *(Try *)app_open(app, &try_view, 0)->state = try;
}

char **try_paths(const View *view)
{
    return view->kind == &try_view ? ((const Try *)view->state)->paths : NULL;
}

const Wire__Submit *try_request(const View *view)
{
    return view->kind == &try_view ? ((const Try *)view->state)->request->try_run : NULL;
}

static void draw_result(View *view, const Wire__RunDetail *result, Area body)
{
    Phrase outcome = try_outcome(try_request(view), result);
    Area line = area_inset(area_take_top(&body, 2), 1);
    area_put(&line, (Style)outcome.tone | STYLE_STRONG, "%s.", outcome.text);
    body = area_inset(body, 1);
    bool is_new = !view->pager.page;
    Page *page = pager_rewrite_if_stale(&view->pager, body.width, 0);
    int first_failure = page ? try_write_report(page, try_request(view), result) : 0;
    if (is_new)
        view->pager.top = first_failure;
    pager_draw(&view->pager, body);
    view_note(view, result->run->verdict == VERDICT_AC
                        ? _("This was only a try. To make it count, press s.")
                        : _("It cost you nothing. Mend the file, save it, and press t again."));
}

static void draw(View *view, Area body)
{
    Try *try = view->state;
    const Wire__Submit *asked = try_request(view);
    const Wire__Reply *reply = query_follow(&try->query, view, try->request, try->request);
    area_rule(&body, STYLE_PLAIN, _("Trying %s on problem %s"), asked->sources[0]->name,
              asked->problem);
    g_autofree char *excuse = words_as_sentence(query_excuse(&try->query, view->app));
    if (reply && reply->body_case == WIRE__REPLY__BODY_RUN && reply->run->run)
        draw_result(view, reply->run, body);
    else if (try->query.failure || view->app->link_state != LINK_ONLINE)
        view_draw_message(body, "%s", excuse);
    else
        view_draw_message(body, _("Running… Submitted solutions go first, so this may take a "
                                  "while. The other tabs work meanwhile."));
}

static const char *problem_of_try(const View *view)
{
    return try_request(view)->problem;
}

static void close_try(View *view)
{
    Try *try = view->state;
    query_clear(&try->query);
    wire_free(try->request);
    g_strfreev(try->paths);
}

const ViewKind try_view = {
    .title = N_("Try"),
    .state_bytes = sizeof(Try),
    .close = close_try,
    .draw = draw,
    .problem = problem_of_try,
};
