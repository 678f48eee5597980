#include "broker/requests/sources.h"

#include "shared/base/text.h"

#include <string.h>

static bool check_name(Call *call, Wire__Source *const *sources, size_t index, GError **error)
{
    const char *name = sources[index]->name;
    g_autofree char *shown = g_strndup(name, 64);
    if (!asset_name_is_safe(name) || strchr(name, '/'))
        return refuse(call, error, ERROR_INPUT, N_("\"{1}\" cannot be the name of a source file"),
                      shown);
    for (size_t i = 0; i < index; i++)
        if (strcmp(sources[i]->name, name) == 0)
            return refuse(call, error, ERROR_INPUT, N_("two of the files are called {1}"), shown);
    return true;
}

bool sources_check(Call *call, Wire__Source *const *sources, size_t count, int64_t most_bytes,
                   GError **error)
{
    if (count > MAX_SOURCE_FILES)
        return refuse(call, error, ERROR_INPUT, N_("send {1} files at most"),
                      format_count(MAX_SOURCE_FILES).text);
    int64_t total_bytes = 0;
    for (size_t i = 0; i < count; i++) {
        if (!check_name(call, sources, i, error))
            return false;
        total_bytes += (int64_t)sources[i]->content.len;
    }
    if (total_bytes == 0)
        return error_set(error, ERROR_INPUT, N_("the file is empty; save it and send it again"));
    return total_bytes <= most_bytes ||
           refuse(call, error, ERROR_INPUT, N_("the source has {1}, and the limit is {2}"),
                  format_size(total_bytes).text, format_size(most_bytes).text);
}

static const char *choose_language(const Call *call, const Problem *problem, const char *wanted,
                                   GError **error)
{
    if (problem_fixed_language(problem))
        return problem_fixed_language(problem);
    g_autoptr(GPtrArray) languages = audience_languages(&call->audience);
    for (guint i = languages->len; i-- > 0;)
        if (!problem_allows_language(problem, ((const Language *)languages->pdata[i])->id))
            g_ptr_array_remove_index(languages, i);
    const Language *language = language_choose(languages, wanted, error);
    return language ? language->id : NULL;
}

static bool check_encoding(Call *call, const Problem *problem, const Wire__Submit *submit,
                           GError **error)
{
    for (size_t i = 0; problem->kind != KIND_OUTPUT_ONLY && i < submit->n_sources; i++) {
        const Wire__Source *source = submit->sources[i];
        g_autofree char *shown = g_strndup(source->name, 64);
        if (text_is_utf16(source->content.data, source->content.len))
            return refuse(call, error, ERROR_INPUT,
                          N_("{1} is saved in UTF-16; save it in UTF-8 and send it again"), shown);
    }
    return true;
}

/* A run that has waited on a disk may have no id, since 0.1.0 sent none. */
static int find_problem(const Call *call, const Wire__Submit *submit, GError **error)
{
    if (!*submit->problem_id || !audience_sees_problems(&call->audience))
        return audience_problem(&call->audience, submit->problem, error);
    int index = ledger_problem_by_id(call->ledger, submit->problem_id);
    if (index < 0)
        error_set(error, ERROR_INPUT, "there is no problem \"%.64s\"", submit->problem);
    return index;
}

bool sources_admit(Call *call, const Wire__Submit *submit, Run *out_stamp, GError **error)
{
    int index = find_problem(call, submit, error);
    if (index < 0)
        return false;
    const Problem *problem = call->ledger->problems->pdata[index];
    *out_stamp = (Run){.team = call->session->member,
                       .problem = index,
                       .language = choose_language(call, problem, submit->language, error),
                       .received_unix_ms = call->ledger->now_unix_ms};
    /* The encoding comes first, since it may be why the source is too large. */
    return out_stamp->language && check_encoding(call, problem, submit, error) &&
           sources_check(call, submit->sources, submit->n_sources, problem->limits.source_bytes,
                         error);
}
