#include "console/contestant/services.h"

#include "console/client/actions.h"
#include "console/client/submission.h"
#include "console/contestant/picker.h"
#include "console/contestant/sources.h"
#include "console/ui/frame/form.h"
#include "console/ui/frame/pending_request.h"
#include "console/ui/panes/excerpt.h"

typedef struct {
    GStrv paths;
    int chosen; /* Of those, to print. */
} Files;

static void take_picked(View *view, char **paths)
{
    Files *files = view->state;
    g_strfreev(files->paths);
    *files = (Files){.paths = g_strdupv(paths)};
    form_restart(view->form);
}

static void pick(View *view)
{
    picker_open(view, take_picked);
}

static void close_files(View *view)
{
    g_strfreev(((Files *)view->state)->paths);
}

static void open_files(View *view)
{
    ((Files *)view->state)->paths = sources_in(view->model, ".");
}

/* NULL, after saying why, if they cannot be sent. */
static Submission *read_or_explain(Form *form, const char *const *paths)
{
    g_autoptr(GError) error = NULL;
    Submission *files = paths[0] ? submission_read(paths, &error) : NULL;
    g_autofree char *folder = folder_for_display(".");
    if (error)
        form_conclusion(form, STYLE_BAD, "! %s", error->message);
    else if (!files)
        form_paragraph(form, STYLE_PLAIN, _("There is no source file in the folder %s"), folder);
    return files;
}

static void add_buttons(Form *form, Action send, const char *verb)
{
    if (send)
        form_button(form, send, "%s", verb);
    form_button(form, pick, _("Other files"));
    form_button(form, app_close, _("Cancel"));
}

typedef Wire__Request *(*FileAction)(const Submission *files);

static void send_files(View *view, const char *const *paths, FileAction action, const char *news)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Submission) files = submission_read(paths, &error);
    if (files)
        request_send(view, action(files), (FollowUp){.news = news});
    else
        form_complain(view->form, "%s", error->message);
}

static void back_up(View *view)
{
    send_files(view, (const char *const *)((const Files *)view->state)->paths, submission_as_backup,
               _("Your work is backed up. On any machine, r brings it back."));
}

static void compose_backup(View *view, Form *form)
{
    g_autoptr(Submission) files =
        read_or_explain(form, (const char *const *)((const Files *)view->state)->paths);
    for (size_t i = 0; files && i < files->request->submit->n_sources; i++) {
        const Wire__Source *source = files->request->submit->sources[i];
        page_write(form->page, STYLE_PLAIN, "%s%s", i ? ", " : "", source->name);
    }
    if (files)
        form_conclusion(form, STYLE_PLAIN,
                        _("The jury's machine keeps a copy, in case this one breaks. It is not "
                          "judged. It replaces an earlier copy of the same name."));
    add_buttons(form, files ? back_up : NULL, _("Back up"));
}

void backup_open(View *view)
{
    static const ViewKind dialog = {
        .title = N_("Back up your work"),
        .state_bytes = sizeof(Files),
        .open = open_files,
        .close = close_files,
        .compose = compose_backup,
    };
    app_open(view->app, &dialog, 0);
}

static void print(View *view)
{
    const Files *files = view->state;
    send_files(view, (const char *[]){files->paths[files->chosen], NULL}, submission_as_printout,
               _("It goes to the printer, and somebody will bring it to you."));
}

static void compose_printout(View *view, Form *form)
{
    Files *files = view->state;
    const char *path = files->paths[files->chosen];
    g_autofree char *name = path ? g_path_get_basename(path) : NULL;
    if (path)
        form_choice(form, _("File"), &files->chosen, 0, (int)g_strv_length(files->paths) - 1, "%s",
                    name);
    g_autoptr(Submission) file = read_or_explain(form, (const char *[]){path, NULL});
    int lines = file ? excerpt_count_lines(file->request->submit->sources[0]->content) : 0;
    if (file)
        form_conclusion(form, STYLE_PLAIN,
                        ngettext("%d line. Stay in your seat: the pages are brought to you.",
                                 "%d lines. Stay in your seat: the pages are brought to you.",
                                 lines),
                        lines);
    add_buttons(form, file ? print : NULL, _("Print"));
}

void printout_open(View *view)
{
    static const ViewKind dialog = {
        .title = N_("Print a file"),
        .state_bytes = sizeof(Files),
        .open = open_files,
        .close = close_files,
        .compose = compose_printout,
    };
    if (view->model->contest->has_printer)
        app_open(view->app, &dialog, 0);
    else
        app_tell(view->app, TONE_PLAIN, _("This contest has no printer."));
}

static Field *call_draft(const View *view)
{
    return app_draft(view->app, FIELD_LINE, "call");
}

static void call(View *view)
{
    g_autoptr(Arena) arena = arena_new();
    request_send(
        view, action_call_for_help(arena, field_text(call_draft(view))),
        (FollowUp){.draft = call_draft(view),
                   .news = _("Your call is received. Stay in your seat; somebody will come.")});
}

static void compose_call(View *view, Form *form)
{
    form_paragraph(form, STYLE_PLAIN,
                   _("Somebody comes to your seat: for a broken machine, paper, water, or if you "
                     "need to go out. To ask about a problem, press Esc and then a."));
    page_gap(form->page);
    form_field(form, _("Why"), call_draft(view), 1);
    form_paragraph(form, STYLE_FAINT, _("You may leave this empty."));
    form_button(form, call, _("Call"));
    form_button(form, app_close, _("Cancel"));
}

void call_open(View *view)
{
    static const ViewKind dialog = {.title = N_("Call for help"), .compose = compose_call};
    app_open(view->app, &dialog, 0);
}
