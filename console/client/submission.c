#include "console/client/submission.h"

#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/base/text.h"
#include "shared/base/translation.h"
#include "shared/problem/problem.h"

#include <string.h>

static bool add_file(Submission *submission, const char *path, int64_t *total_bytes, GError **error)
{
    g_autoptr(GBytes) content = file_read(path, MAX_SOURCE_BYTES, error);
    if (!content)
        return false;
    *total_bytes += (int64_t)g_bytes_get_size(content);
    if (*total_bytes > MAX_SOURCE_BYTES ||
        submission->request->submit->n_sources >= MAX_SOURCE_FILES)
        return error_set(error, ERROR_INPUT, _("a run may have %d files and %s at most"),
                         MAX_SOURCE_FILES, format_size(MAX_SOURCE_BYTES).text);
    g_autofree char *name = g_path_get_basename(path);
    Wire__Source *source = wire_new(submission->arena, source);
    source->name = arena_text(submission->arena, name);
    source->content = arena_bytes(submission->arena, content);
    wire_append(submission->arena, submission->request->submit, sources, source);
    return true;
}

Submission *submission_read(const char *const *paths, GError **error)
{
    g_autoptr(Submission) submission = g_new(Submission, 1);
    submission->arena = arena_new();
    submission->request = wire_request(submission->arena, WIRE__REQUEST__BODY_SUBMIT);
    int64_t total_bytes = 0;
    for (; *paths; paths++)
        if (!add_file(submission, *paths, &total_bytes, error))
            return NULL;
    return g_steal_pointer(&submission);
}

void submission_free(Submission *submission)
{
    arena_free(submission->arena);
    g_free(submission);
}

bool submission_has_binary(const Submission *submission)
{
    const Wire__Submit *submit = submission->request->submit;
    for (size_t i = 0; i < submit->n_sources; i++) {
        ProtobufCBinaryData content = submit->sources[i]->content;
        if (content.len > 0 && memchr(content.data, '\0', content.len))
            return true;
    }
    return false;
}

bool submission_has_utf16(const Submission *submission)
{
    const Wire__Submit *submit = submission->request->submit;
    for (size_t i = 0; i < submit->n_sources; i++)
        if (text_is_utf16(submit->sources[i]->content.data, submit->sources[i]->content.len))
            return true;
    return false;
}

void submission_choose(Submission *submission, const Wire__ProblemSummary *problem,
                       const char *language)
{
    submission->request->submit->problem = arena_text(submission->arena, problem->label);
    submission->request->submit->problem_id = arena_text(submission->arena, problem->id);
    submission->request->submit->language = arena_text(submission->arena, language);
}

Wire__Request *submission_as_try(const Submission *submission, GBytes *input)
{
    Wire__Request *request = wire_request(submission->arena, WIRE__REQUEST__BODY_TRY_RUN);
    *request->try_run = *submission->request->submit;
    request->try_run->has_input = input != NULL;
    if (input)
        request->try_run->input = arena_bytes(submission->arena, input);
    return request;
}

Wire__Request *submission_as_backup(const Submission *submission)
{
    Wire__Request *request = wire_request(submission->arena, WIRE__REQUEST__BODY_SAVE);
    request->save->n_sources = submission->request->submit->n_sources;
    request->save->sources = submission->request->submit->sources;
    return request;
}

Wire__Request *submission_as_printout(const Submission *submission)
{
    Wire__Request *request = wire_request(submission->arena, WIRE__REQUEST__BODY_PRINT);
    request->print = submission->request->submit->sources[0];
    return request;
}

typedef enum { FIT_WHOLE_NAME, FIT_FIRST_WORD } Fit;

static bool is_named_after(const char *name, const char *key, Fit fit)
{
    size_t length = strlen(key);
    if (length == 0 || g_ascii_strncasecmp(name, key, length) != 0)
        return false;
    char next = name[length];
    bool continues_number = g_ascii_isdigit(key[length - 1]) && g_ascii_isdigit(next);
    bool ends_word = !g_ascii_isalpha(next) && !continues_number && (unsigned char)next < 0x80;
    return fit == FIT_FIRST_WORD ? ends_word : next == '\0' || next == '.';
}

static const Wire__ProblemSummary *only_problem_for(const Wire__Contest *contest, const char *name,
                                                    Fit fit)
{
    const Wire__ProblemSummary *found = NULL;
    for (size_t i = 0; i < contest->n_problems; i++) {
        const Wire__ProblemSummary *problem = contest->problems[i];
        if (!is_named_after(name, problem->label, fit) && !is_named_after(name, problem->id, fit))
            continue;
        if (found)
            return NULL;
        found = problem;
    }
    return found;
}

const Wire__ProblemSummary *submission_guess_problem(const Model *model, const char *path)
{
    const Wire__Contest *contest = model->contest;
    if (contest->n_problems == 1)
        return contest->problems[0];
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *parent = g_path_get_dirname(absolute);
    g_autofree char *folder = g_path_get_basename(parent);
    g_autofree char *name = g_path_get_basename(absolute);
    const Wire__ProblemSummary *by_name = only_problem_for(contest, name, FIT_WHOLE_NAME);
    if (!by_name)
        by_name = only_problem_for(contest, name, FIT_FIRST_WORD);
    const Wire__ProblemSummary *by_folder = only_problem_for(contest, folder, FIT_WHOLE_NAME);
    if (by_name && by_folder && by_name != by_folder)
        return NULL;
    return by_name ? by_name : by_folder;
}

const Language *submission_guess_language(const Submission *submission, const Model *model)
{
    const Wire__Submit *submit = submission->request->submit;
    g_autofree const char **names = g_new0(const char *, submit->n_sources + 1);
    for (size_t i = 0; i < submit->n_sources; i++)
        names[i] = submit->sources[i]->name;
    return language_guess(model->languages, names);
}

const Wire__Run *submission_earlier_run(const Submission *submission, const Model *model,
                                        const char *login)
{
    const Wire__Submit *submit = submission->request->submit;
    Digest digest = wire_sources_digest(submit->sources, submit->n_sources);
    for (guint i = model->runs->len; i-- > 0;) {
        const Wire__Run *run = model->runs->pdata[i];
        if (strcmp(run->sources_digest, digest.hex) == 0 && strcmp(run->team, login) == 0 &&
            strcmp(run->problem, submit->problem) == 0 &&
            strcmp(run->language, submit->language) == 0)
            return run;
    }
    return NULL;
}
