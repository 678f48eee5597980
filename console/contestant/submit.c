#include "console/contestant/submit.h"

#include "console/client/submission.h"
#include "console/contestant/picker.h"
#include "console/contestant/progress.h"
#include "console/contestant/sources.h"
#include "console/contestant/trying.h"
#include "console/ui/frame/form.h"
#include "console/ui/frame/outbox.h"
#include "console/ui/frame/pending_request.h"
#include "console/ui/panes/excerpt.h"
#include "console/ui/panes/message.h"
#include "shared/contest/clock.h"
#include "shared/problem/problem.h"

#include <string.h>

/* ---- What one more run would mean under the contest's rules. */

static char *describe_rule(const Wire__Contest *contest, const char *label, Cell cell)
{
    static const char *const modes[] = {
        [SCORE_MODE_BEST_SUBTASKS] = N_("Your best on each subtask counts."),
        [SCORE_MODE_BEST] = N_("Your best run counts."),
        [SCORE_MODE_LAST] = N_("Your last run that compiles counts, even if it scores less."),
    };
    uint32_t earlier = cell.rejected + cell.pending + cell.is_solved;
    switch (contest->scoring) {
    case SCORING_IOI:
        return g_strdup(_(modes[contest->score_mode % G_N_ELEMENTS(modes)]));
    case SCORING_KIROV:
        return g_strdup_printf(_("This is attempt %u, so it scores %u less. Your best run counts."),
                               earlier + 1, earlier * contest->attempt_penalty);
    case SCORING_OLYMPIAD:
        return g_strdup(_("Only the samples are run now. Your last run that passes them is scored "
                          "after the end."));
    case SCORING_RUNTIME:
        return g_strdup(_("Your best run counts: the most cases, then the least time."));
    default:
        return g_strdup_printf(
            _("This is attempt %u. Each rejected one adds %d min if you solve %s."),
            cell.rejected + 1, (int)contest->penalty_min, label);
    }
}

static void write_rule(Form *form, const Model *model, const Wire__ProblemSummary *problem,
                       Progress progress)
{
    g_autofree char *rule = describe_rule(model->contest, problem->label, progress.cell);
    g_autoptr(GString) text = g_string_new(NULL);
    uint32_t most = model->contest->runs_per_problem;
    if (progress.cell.has_score && model_counts_points(model, problem))
        g_string_printf(text, _("You have %s. "),
                        words_for_score(model, problem, progress.cell.score).text);
    g_string_append(text, rule);
    if (most)
        g_string_append_printf(text, _("\nRuns left on %s: %u of %u."), problem->label,
                               most - progress.used, most);
    form_conclusion(form, STYLE_PLAIN, "%s", text->str);
}

static void submit_hints_write(Form *form, const App *app, const Wire__ProblemSummary *problem)
{
    const Wire__Contest *contest = app->model->contest;
    Progress progress = progress_on(app, problem);
    if (app_is_jury(app))
        form_conclusion(form, STYLE_PLAIN, _("The jury's runs are judged, but do not count."));
    else if (contest->phase == PHASE_ANALYSIS)
        form_conclusion(form, STYLE_PLAIN,
                        _("This is practice: it is judged, but does not count."));
    else if (contest->phase >= PHASE_ENDED)
        form_conclusion(form, STYLE_WAITING, _("! The contest is over, so this will not count."));
    else if (contest->runs_per_problem && progress.used >= contest->runs_per_problem)
        form_conclusion(form, STYLE_BAD, _("! You have no run left on %s."), problem->label);
    else if (problem->is_withdrawn)
        form_conclusion(form, STYLE_WAITING, _("! %s is withdrawn from scoring."), problem->label);
    else if (progress.cell.is_solved && contest->scoring == SCORING_ICPC)
        form_conclusion(form, STYLE_WAITING,
                        _("! You have solved %s already. This changes nothing."), problem->label);
    else
        write_rule(form, app->model, problem, progress);
}

/* ---- The dialog. */

#define PREVIEW_LINES 3

/* The dialog's item. */
typedef enum { PURPOSE_SUBMIT, PURPOSE_TRY } SubmitPurpose;

typedef struct {
    GPtrArray *files; /* Candidate */
    int file;
    GStrv picked;     /* NULL, or paths that go together. The first is that of the first file. */
    bool is_as_tried; /* They come from the try below, as do the problem and the language. */
    int problem;      /* From 1; 0 until it is known. */
    int language;     /* Likewise, in `languages`. */
    /* Language: the model's as they were on opening. Its own list changes as testers come and go.
     */
    GPtrArray *languages;

    int read_file; /* The one that the rest is about, or -1. */
    Submission *submission;
    GError *read_error;
    TryInput input;
} SubmitDraft;

static const Candidate *chosen_file(const SubmitDraft *draft)
{
    return draft->files->len > 0 ? draft->files->pdata[draft->file] : NULL;
}

static const Language *chosen_language(const View *view)
{
    guint place = ((const SubmitDraft *)view->state)->language;
    const GPtrArray *languages = ((const SubmitDraft *)view->state)->languages;
    return place >= 1 && place <= languages->len ? languages->pdata[place - 1] : NULL;
}

static const Wire__ProblemSummary *chosen_problem(const View *view)
{
    return model_problem_at(view->model, ((const SubmitDraft *)view->state)->problem - 1);
}

static bool takes_language(const Wire__ProblemSummary *problem)
{
    return !problem || !*problem->fixed_language;
}

/* NULL until it is known. */
static const char *language_id(const View *view)
{
    if (!takes_language(chosen_problem(view)))
        return chosen_problem(view)->fixed_language;
    return chosen_language(view) ? chosen_language(view)->id : NULL;
}

static const Wire__ProblemSummary *problem_in_view(const View *view)
{
    return view_problem(view) ? model_problem(view->model, view_problem(view)) : NULL;
}

static const char *const *chosen_paths(const SubmitDraft *draft, const char *const *alone)
{
    return draft->picked && draft->file == 0 ? (const char *const *)draft->picked : alone;
}

static void guess(View *view)
{
    SubmitDraft *draft = view->state;
    const Wire__ProblemSummary *named =
        submission_guess_problem(view->model, chosen_file(draft)->path);
    /* An output such as b.out is named after its test, and says nothing of the problem. */
    const char *label =
        named && takes_language(problem_in_view(view)) ? named->label : view_problem(view);
    draft->problem = label ? model_problem_index(view->model, label) + 1 : 0;
    const char *const alone[] = {chosen_file(draft)->path, NULL};
    const Language *language = language_guess(draft->languages, chosen_paths(draft, alone));
    guint place = 0;
    const Wire__Submit *tried = draft->is_as_tried ? try_request(view->below) : NULL;
    if (tried) {
        draft->problem = model_problem_index(view->model, tried->problem) + 1;
        language = language_find(draft->languages, tried->language);
    }
    draft->is_as_tried = false;
    draft->language = g_ptr_array_find(draft->languages, language, &place) ? (int)place + 1 : 0;
}

static void forget_content(SubmitDraft *draft)
{
    g_clear_pointer(&draft->submission, submission_free);
    g_clear_error(&draft->read_error);
}

/* The file may be saved again while the dialog is open, and it is the latest that is meant. */
static void read_file(View *view)
{
    SubmitDraft *draft = view->state;
    Candidate *fresh = candidate_new(view->model, chosen_file(draft)->path);
    if (fresh) {
        candidate_free(draft->files->pdata[draft->file]);
        draft->files->pdata[draft->file] = fresh;
    }
    forget_content(draft);
    const char *const alone[] = {chosen_file(draft)->path, NULL};
    draft->submission = submission_read(chosen_paths(draft, alone), &draft->read_error);
    if (draft->read_file != draft->file)
        guess(view);
    draft->read_file = draft->file;
    if (draft->submission && chosen_problem(view) && language_id(view))
        submission_choose(draft->submission, chosen_problem(view), language_id(view));
}

static const Wire__Source *source_of(const SubmitDraft *draft)
{
    return draft->submission->request->submit->sources[0];
}

static int64_t total_bytes(const SubmitDraft *draft)
{
    const Wire__Submit *submit = draft->submission->request->submit;
    int64_t total = 0;
    for (size_t i = 0; i < submit->n_sources; i++)
        total += (int64_t)submit->sources[i]->content.len;
    return total;
}

/* Why it cannot be sent as it is, or NULL. Caller frees. */
static char *find_obstacle(const View *view)
{
    const SubmitDraft *draft = view->state;
    if (!draft->submission)
        return g_strdup(draft->read_error->message);
    if (total_bytes(draft) == 0)
        return g_strdup(_("The file is empty. Save it in your editor first."));
    if (!chosen_problem(view))
        return g_strdup(_("The file's name does not tell the problem. Choose it with ←→."));
    if (chosen_problem(view)->kind != KIND_OUTPUT_ONLY && submission_has_utf16(draft->submission))
        return g_strdup(_("The file is saved in UTF-16. Save it in UTF-8 first."));
    if (!language_id(view))
        return g_strdup(_("The file's name does not tell the language. Choose it with ←→."));
    if (view->item == PURPOSE_SUBMIT && view->app->spool &&
        spool_waiting_twin(view->app->spool, draft->submission->request->submit))
        return g_strdup(_("This very file is waiting to be sent already; see Runs."));
    int64_t most_bytes = model_limits(chosen_problem(view)).source_bytes;
    if (most_bytes > 0 && total_bytes(draft) > most_bytes)
        return g_strdup_printf(_("The file is too large: this problem takes %s at most."),
                               format_size(most_bytes).text);
    return NULL;
}

static void show_run(App *app, const Wire__Reply *reply)
{

    bool has_run = reply->body_case == WIRE__REPLY__BODY_RECEIPT && reply->receipt->run;
    app_visit(app, app->suite->runs_tab, has_run ? reply->receipt->run->id : 0);
}

static void post(App *app, const Wire__Request *request)
{
    outbox_post(app, request);
    app_close(app_top(app));
    app_visit(app, app->suite->runs_tab, 0);
}

static void submit(View *view)
{
    g_autofree char *obstacle = find_obstacle(view);
    SubmitDraft *draft = view->state;
    const char *const alone[] = {chosen_file(draft)->path, NULL};
    if (obstacle)
        app_tell(view->app, TONE_PLAIN, _("Nothing was sent."));
    else if (view->item == PURPOSE_TRY)
        try_start(view, &draft->input, draft->submission, chosen_paths(draft, alone));
    else if (view->app->spool)
        post(view->app, draft->submission->request);
    else
        request_send(view, draft->submission->request, (FollowUp){.go_on = show_run});
}

static bool take_files(View *view, char **paths)
{
    SubmitDraft *draft = view->state;
    Candidate *file = candidate_new(view->model, paths[0]);
    if (!file)
        return false;
    for (guint i = draft->files->len; i-- > 0;)
        if (strcmp(((const Candidate *)draft->files->pdata[i])->path, file->path) == 0)
            g_ptr_array_remove_index(draft->files, i);
    g_strfreev(draft->picked);
    draft->picked = g_strdupv(paths);
    g_ptr_array_insert(draft->files, 0, file);
    draft->file = 0;
    draft->read_file = -1;
    form_restart(view->form);
    return true;
}

static void take_picked_files(View *view, char **paths)
{
    take_files(view, paths);
}

static void pick_file(View *view)
{
    picker_open(view, take_picked_files);
}

static void write_facts(Form *form, const SubmitDraft *draft)
{
    const Wire__Submit *submit = draft->submission->request->submit;
    int lines = excerpt_count_lines(source_of(draft)->content);
    form_label(form, "");
    if (submit->n_sources == 1) {
        page_write(form->page, STYLE_PLAIN,
                   ngettext("%s · %d line · saved %s ago", "%s · %d lines · saved %s ago", lines),
                   format_size(total_bytes(draft)).text, lines,
                   format_age(candidate_age_ms(chosen_file(draft))).text);
        return;
    }
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < submit->n_sources; i++)
        g_string_append_printf(names, " %s", submit->sources[i]->name);
    page_write_cut(form->page, STYLE_PLAIN,
                   ngettext("%zu file · %s ·%s", "%zu files · %s ·%s", submit->n_sources),
                   submit->n_sources, format_size(total_bytes(draft)).text, names->str);
}

static void compose_choices(View *view, Form *form)
{
    SubmitDraft *draft = view->state;
    const Candidate *file = chosen_file(draft);
    const Language *language = chosen_language(view);
    g_autofree char *path =
        g_path_is_absolute(file->path) ? folder_for_display(file->path) : g_strdup(file->path);
    form_start_here(form);
    form_choice(form, _("File"), &draft->file, 0, (int)draft->files->len - 1, "%s", path);
    if (draft->files->len > 1)
        page_write(form->page, STYLE_FAINT, _("  %d of %u"), draft->file + 1, draft->files->len);
    if (draft->submission)
        write_facts(form, draft);
    if (!chosen_problem(view))
        form_start_here(form);
    message_choose_problem(form, view->model, _("Problem"), &draft->problem, NULL);
    if (!takes_language(chosen_problem(view)))
        return;
    if (chosen_problem(view) && !language)
        form_start_here(form);
    form_choice(form, _("Language"), &draft->language, 1, (int)draft->languages->len, "%s",
                language ? language->name : _("choose one"));
}

/* The first lines give away the wrong file. */
static void write_preview(Page *page, const Wire__Source *source)
{
    g_autofree char *text =
        g_strndup((const char *)source->content.data, MIN(source->content.len, KIB));
    g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", PREVIEW_LINES + 1);
    page_gap(page);
    page->indent = 0;
    for (int i = 0; i < PREVIEW_LINES && lines[i]; i++) {
        page_write(page, STYLE_FAINT, "%4d  ", i + 1);
        page_write_cut(page, STYLE_PLAIN, "%s", g_strchomp(lines[i]));
    }
}

static void compose_no_file(Form *form)
{
    g_autofree char *folder = folder_for_display(".");
    form_paragraph(form, STYLE_PLAIN,
                   _("There is no source file in the folder %s\n\nWrite your solution in an editor "
                     "and save it there, named after its "
                     "problem as in A.cpp, or find it in another folder."),
                   folder);
    form_button(form, pick_file, _("Find a file"));
    form_button(form, app_close, _("Cancel"));
}

static void compose_no_pick(Form *form, const Wire__ProblemSummary *problem)
{
    g_autofree char *kind = words_for_kind(problem);
    form_paragraph(form, STYLE_STRONG, "%s  %s", problem->label, problem->name);
    form_paragraph(form, STYLE_PLAIN, "%s", kind);
    form_button(form, pick_file, _("Choose the files"));
    form_button(form, app_close, _("Cancel"));
}

/* Those named after the problem in view come first. */
static void list_files(View *view)
{
    SubmitDraft *draft = view->state;
    g_clear_pointer(&draft->files, g_ptr_array_unref);
    draft->files = candidates_in(view->model, ".");
    const char *label = view_problem(view);
    int named_count = 0;
    for (guint i = 0; i < draft->files->len; i++) {
        const Candidate *file = draft->files->pdata[i];
        const Wire__ProblemSummary *named = submission_guess_problem(view->model, file->path);
        if (!file->is_source || !takes_language(problem_in_view(view)))
            g_ptr_array_set_size(draft->files, (int)i);
        else if (named && label && strcmp(named->label, label) == 0)
            g_ptr_array_insert(draft->files, named_count++,
                               g_ptr_array_steal_index(draft->files, i));
    }
}

/* Says what sending would mean, and returns the verb for it. */
static const char *conclude(const View *view, Form *form)
{
    const Submission *submission = ((const SubmitDraft *)view->state)->submission;
    bool is_try = view->item == PURPOSE_TRY;
    g_autofree char *obstacle = find_obstacle(view);
    const Wire__Run *twin =
        obstacle || is_try ? NULL
                           : submission_earlier_run(submission, view->model, view->app->me->login);
    if (obstacle)
        form_conclusion(form, STYLE_BAD, "! %s", obstacle);
    else if (takes_language(chosen_problem(view)) && submission_has_binary(submission))
        form_conclusion(form, STYLE_WAITING,
                        _("! This is not a text file. Send the source, not the compiled program."));
    else if (is_try)
        form_conclusion(form, STYLE_PLAIN,
                        _("A try is free: no penalty, and no score. It runs on the jury's "
                          "machines, with the real limits."));
    else if (twin)
        form_conclusion(form, STYLE_WAITING, _("! You sent this very file as run %u: %s."),
                        twin->id, words_for_result(view->model, twin).text);
    else
        submit_hints_write(form, view->app, chosen_problem(view));
    return is_try ? _("Try") : twin ? _("Submit again") : _("Submit");
}

static void compose(View *view, Form *form)
{
    SubmitDraft *draft = view->state;
    if (view->item == PURPOSE_TRY)
        form_title(form, _("Try a solution"));
    /* Someone who is told to save a file does so with the dialog open. */
    if (!chosen_file(draft)) {
        list_files(view);
        if (chosen_file(draft))
            form_restart(form);
    }
    if (!chosen_file(draft)) {
        if (takes_language(problem_in_view(view)))
            compose_no_file(form);
        else
            compose_no_pick(form, problem_in_view(view));
        return;
    }
    read_file(view);
    compose_choices(view, form);
    if (view->item == PURPOSE_TRY)
        try_input_compose(&draft->input, view, form);
    if (draft->submission)
        write_preview(form->page, source_of(draft));
    form_button(form, submit, "%s", conclude(view, form));
    form_button(form, pick_file, _("Other files"));
    form_button(form, app_close, _("Cancel"));
}

static void open_draft(View *view)
{
    SubmitDraft *draft = view->state;
    *draft = (SubmitDraft){.languages = g_ptr_array_ref(view->model->languages), .read_file = -1};
    list_files(view);
    draft->is_as_tried = try_paths(view->below) && take_files(view, try_paths(view->below));
}

static void close_draft(View *view)
{
    SubmitDraft *draft = view->state;
    forget_content(draft);
    try_input_clear(&draft->input);
    g_strfreev(draft->picked);
    g_ptr_array_unref(draft->files);
    g_ptr_array_unref(draft->languages);
}

static const ViewKind submit_dialog = {
    .title = N_("Submit a solution"),
    .state_bytes = sizeof(SubmitDraft),
    .open = open_draft,
    .close = close_draft,
    .compose = compose,
};

static void open_for(View *view, SubmitPurpose purpose)
{
    if (view->model->contest->n_problems == 0)
        app_tell(view->app, TONE_PLAIN, _("You can submit once the contest has started."));
    else if (view->model->languages->len == 0 && takes_language(problem_in_view(view)))
        app_tell(view->app, TONE_PLAIN, _("No language is on offer yet. Tell the jury."));
    else
        app_open(view->app, &submit_dialog, purpose);
}

void submit_open(View *view)
{
    open_for(view, PURPOSE_SUBMIT);
}

void submit_open_as_try(View *view)
{
    open_for(view, PURPOSE_TRY);
}
