/* Submitting, and looking at a run. */
#include "broker/requests/requests.h"
#include "shared/base/error.h"

#include <inttypes.h>
#include <string.h>

static bool check_name(const Wire__Submit *submit, size_t index, GError **error)
{
    const char *name = submit->sources[index]->name;
    if (!asset_name_is_safe(name) || strchr(name, '/'))
        return error_set(error, ERROR_INPUT, "\"%.64s\" cannot be the name of a source file", name);
    for (size_t i = 0; i < index; i++)
        if (strcmp(submit->sources[i]->name, name) == 0)
            return error_set(error, ERROR_INPUT, "two of the files are called %s", name);
    return true;
}

static bool check_sources(const Wire__Submit *submit, const Limits *limits, GError **error)
{
    if (submit->n_sources > MOST_SOURCE_FILES)
        return error_set(error, ERROR_INPUT, "a run may have %d files at most", MOST_SOURCE_FILES);
    int64_t total_bytes = 0;
    for (size_t i = 0; i < submit->n_sources; i++) {
        if (!check_name(submit, i, error))
            return false;
        total_bytes += (int64_t)submit->sources[i]->content.len;
    }
    if (total_bytes == 0)
        return error_set(error, ERROR_INPUT, "the file is empty; save it and submit again");
    if (total_bytes > limits->source_bytes)
        return error_set(error, ERROR_INPUT, "the source has %s, and this problem allows %s",
                         format_size(total_bytes).text, format_size(limits->source_bytes).text);
    return true;
}

static bool check_rate(const Call *call, GError **error)
{
    const GPtrArray *runs = call->session->member->runs;
    uint32_t most = call->ledger->settings->runs_per_minute;
    if (audience_is_jury(&call->audience) || runs->len < most)
        return true;
    const Run *oldest = runs->pdata[runs->len - most];
    int64_t wait_ms = oldest->received_unix_ms + MS_PER_MIN - call->ledger->now_unix_ms;
    return wait_ms <= 0 || error_set(error, ERROR_REFUSED,
                                     "a team may send %u runs a minute; try again in %" PRId64 " s",
                                     most, wait_ms / MS_PER_S + 1);
}

/* A run that ended in a judge error or was ignored uses nothing up. */
static bool check_allowance(const Call *call, uint32_t problem, GError **error)
{
    const Ledger *ledger = call->ledger;
    const Member *team = call->session->member;
    uint32_t most = ledger->settings->runs_per_problem;
    if (!most || !terms_count(ledger->terms, team->index,
                              clock_contest_ms(ledger->terms->clock, ledger->now_unix_ms)))
        return true;
    uint32_t used = 0;
    for (guint i = 0; i < team->runs->len; i++) {
        const Run *run = team->runs->pdata[i];
        used += run->problem == problem && run_counts(ledger, run) &&
                run->result.outcome.verdict != VERDICT_JE;
    }
    return used < most ||
           error_set(error, ERROR_REFUSED, "your team has used its %u runs on this problem", most);
}

static const char *choose_language(const Call *call, const Problem *problem, GError **error)
{
    if (problem_fixed_language(problem))
        return problem_fixed_language(problem);
    g_autoptr(GPtrArray) languages = audience_languages(&call->audience);
    for (guint i = languages->len; i-- > 0;)
        if (!problem_allows_language(problem, ((const Language *)languages->pdata[i])->id))
            g_ptr_array_remove_index(languages, i);
    const Language *language = language_choose(languages, call->request->submit->language, error);
    return language ? language->id : NULL;
}

static uint32_t repeated_run(const Run *run)
{
    const GPtrArray *runs = run->team->runs;
    for (guint i = runs->len; i-- > 0;) {
        const Run *other = runs->pdata[i];
        if (other != run && other->problem == run->problem && other->language == run->language &&
            strcmp(other->sources_digest.hex, run->sources_digest.hex) == 0)
            return other->id;
    }
    return 0;
}

static bool handle_submit(Call *call, GError **error)
{
    const Wire__Submit *submit = call->request->submit;
    int index = audience_problem(&call->audience, submit->problem, error);
    if (index < 0)
        return false;
    const Problem *problem = call->ledger->problems->pdata[index];
    const char *language = choose_language(call, problem, error);
    if (!language || !check_sources(submit, &problem->limits, error) ||
        !check_allowance(call, index, error) || !check_rate(call, error))
        return false;

    Run *run = runs_add(call->ledger, call->session->member, index, language, submit,
                        call->session->address);
    scheduler_add_run(call->scheduler, run);
    Wire__Receipt *receipt = call->reply->receipt = wire_new(call->audience.arena, receipt);
    receipt->run = audience_run(&call->audience, run);
    receipt->repeats_run = repeated_run(run);
    return true;
}

static const Run *requested_run(const Call *call)
{
    const Run *run = runs_find(call->ledger, call->request->get_run->run);
    return run && audience_sees_run(&call->audience, run) ? run : NULL;
}

static bool is_run_ready(const Call *call)
{
    const Run *run = requested_run(call);
    return !call->request->get_run->awaits_verdict || !run || run->stage == WIRE__STAGE__JUDGED;
}

static bool handle_get_run(Call *call, GError **error)
{
    const Run *run = requested_run(call);
    if (!run)
        return error_set(error, ERROR_INPUT, "you have no run %u", call->request->get_run->run);
    call->reply->run = audience_run_detail(&call->audience, run);
    return true;
}

const RequestSpec run_requests[] = {
    {WIRE__REQUEST__BODY_SUBMIT, ROLES_PEOPLE, WIRE__REPLY__BODY_RECEIPT, .adds_facts = true,
     .handle = handle_submit},
    {WIRE__REQUEST__BODY_GET_RUN, ROLES_PEOPLE, WIRE__REPLY__BODY_RUN, .is_ready = is_run_ready,
     .handle = handle_get_run},
    {0},
};
