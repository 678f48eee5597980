/* What is seen of a run: by its team, verdicts and figures; by the jury, everything. */
#include "broker/audience/audience.h"
#include "broker/ledger/judgings.h"
#include "broker/ledger/presence.h"
#include "broker/store/blob_store.h"
#include "shared/wire/convert.h"

static Wire__Counting counting_of(const Ledger *ledger, const Run *run)
{
    if (run->team->account->role != ROLE_TEAM)
        return WIRE__COUNTING__BY_JURY;
    if (terms_ignore(ledger->terms, run->id))
        return WIRE__COUNTING__IGNORED;
    if (run_counts(ledger, run))
        return WIRE__COUNTING__COUNTED;
    bool is_practice = run->received_unix_ms >= ledger->terms->clock->analysis_unix_ms;
    return is_practice ? WIRE__COUNTING__PRACTICE : WIRE__COUNTING__LATE;
}

/* Under human judging, a team learns nothing from the testers before a judge has spoken. */
static bool is_withheld(const Audience *audience, const Run *run)
{
    return !audience_is_jury(audience) && audience->ledger->settings->has_human_judging &&
           (run->result.is_in_review || !run->result.judging);
}

static Feedback feedback_for(const Audience *audience, const Run *run)
{
    return is_withheld(audience, run)      ? FEEDBACK_NONE
           : audience_sees_tests(audience) ? FEEDBACK_EVERY_TEST
                                           : audience->ledger->settings->feedback;
}

static void set_verdict(const Audience *audience, const Run *run, Wire__Run *message)
{
    Attempt ruled = run_ruled_attempt(audience->ledger, run);
    message->is_overridden = terms_overrule(audience->ledger->terms, run->id);
    message->stage = run_stage(audience->ledger, run);
    message->queue_place = message->stage == WIRE__STAGE__QUEUED ? run->queue_place : 0;
    message->verdict = ruled.verdict;
    message->has_score = ruled.has_score && !verdict_is_pending(ruled.verdict);
    message->score = ruled.score;
    message->is_rejudged = run->result.is_rejudged;
    message->is_samples_only = run->result.judging && !run->result.is_in_full;
    if (is_withheld(audience, run))
        return;
    const GArray *subtask_scores = message->is_overridden ? NULL : run->result.subtask_scores;
    /* Under runtime an attempt's parts are times. */
    if (message->is_overridden && audience->ledger->settings->scoring != SCORING_RUNTIME) {
        subtask_scores = ruled.parts;
        message->surplus_score = ruled.surplus;
    }
    message->subtask_scores =
        arena_numbers(audience->arena, subtask_scores, &message->n_subtask_scores);
}

static void set_figures(const Audience *audience, const Run *run, Wire__Run *message)
{
    const Problem *problem = audience->ledger->problems->pdata[run->problem];
    const Outcome *outcome = &run->result.outcome;
    Feedback feedback = feedback_for(audience, run);
    if (feedback != FEEDBACK_NONE && !message->is_overridden)
        message->failed_test = outcome->failed_test;
    if (feedback != FEEDBACK_EVERY_TEST)
        return;
    message->test_count = run->result.tester ? outcome->test_count : problem->tests->len;
    message->tests_passed = outcome->tests_passed;
    bool is_exact = audience_sees_tests(audience);
    message->cpu_ms = is_exact ? outcome->cpu_ms : outcome->cpu_ms / 10 * 10;
    message->memory_kib =
        is_exact ? outcome->memory_kib : (outcome->memory_kib + KIB - 1) / KIB * KIB;
}

static void set_jury_figures(const Audience *audience, const Run *run, Wire__Run *message)
{
    message->tester = arena_text(audience->arena, run->result.tester);
    message->wait_ms = run->wait_ms;
    message->is_outdated = run_is_outdated(audience->ledger, run);
    if (message->stage != WIRE__STAGE__IN_REVIEW)
        return;
    message->advice = run->result.outcome.verdict;
    message->claimed_by =
        arena_text(audience->arena, presence_claimer_login(audience->ledger, run));
}

bool audience_sees_run(const Audience *audience, const Run *run)
{
    return audience_is_jury(audience) || run->team == audience->member;
}

Wire__Run *audience_run(const Audience *audience, const Run *run)
{
    if (!audience_sees_run(audience, run))
        return NULL;
    Arena *arena = audience->arena;
    const Account *team = run->team->account;
    const Problem *problem = audience->ledger->problems->pdata[run->problem];
    Wire__Run *message = wire_new(arena, run);
    message->id = run->id;
    message->team = arena_text(arena, team->login);
    message->team_name = arena_text(arena, team->name);
    message->room = arena_text(arena, team->room);
    message->problem = arena_text(arena, problem->label);
    message->language = arena_text(arena, run->language);
    message->file_name = arena_text(arena, run->file_name);
    if (run->team == audience->member)
        message->sources_digest = arena_text(arena, run_sources_digest(audience->ledger, run).hex);
    message->contest_ms = run_contest_ms(audience->ledger, run);
    message->counting = counting_of(audience->ledger, run);
    set_verdict(audience, run, message);
    set_figures(audience, run, message);
    if (audience_is_jury(audience))
        set_jury_figures(audience, run, message);
    return message;
}

static bool matches(const Audience *audience, const Run *run, const Filter *filter)
{
    const Ledger *ledger = audience->ledger;
    bool is_jury = audience_is_jury(audience);
    FilterSubject subject = {
        .run = run->id,
        .team = run->team->account->login,
        .room = run->team->account->room,
        .problem = ((const Problem *)ledger->problems->pdata[run->problem])->label,
        .language = run->language,
        .tester = is_jury ? run->result.tester : NULL,
        .verdict = run_ruled_attempt(ledger, run).verdict,
        .contest_ms = run_contest_ms(ledger, run),
        .is_outdated = is_jury && run_is_outdated(ledger, run),
    };
    return filter_matches(filter, &subject);
}

GPtrArray *audience_choose_runs(const Audience *audience, const Filter *filter)
{
    const GPtrArray *all =
        audience_is_jury(audience) ? audience->ledger->runs : audience->member->runs;
    GPtrArray *runs = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++)
        if (!filter || matches(audience, all->pdata[i], filter))
            g_ptr_array_add(runs, all->pdata[i]);
    return runs;
}

void audience_add_test_files(const Audience *audience, const char *name, const Digest *input,
                             const Digest *answer, Wire__TestResult *message)
{
    const char *blobs_dir = audience->ledger->contest_folder->blobs_dir;
    message->name = arena_text(audience->arena, name);
    message->input = blob_store_excerpt(audience->arena, blobs_dir, input, MAX_EXCERPT_BYTES);
    if (!message->answer)
        message->answer = blob_store_excerpt(audience->arena, blobs_dir, answer, MAX_EXCERPT_BYTES);
}

static Wire__TestResult *test_result(const Audience *audience, const TestResult *result,
                                     const TestLabel *label)
{
    /* No time or memory: a solution could spell a secret input in the memory that it takes. */
    if (!audience_sees_tests(audience)) {
        TestResult bare = {
            .test = result->test, .verdict = result->verdict, .credit = result->credit};
        return test_result_to_wire(audience->arena, &bare);
    }
    Wire__TestResult *message = test_result_to_wire(audience->arena, result);
    message->name = arena_text(audience->arena, label->name);
    message->input_digest = arena_text(audience->arena, label->input.hex);
    message->answer_digest = arena_text(audience->arena, label->answer.hex);
    if (result->verdict != VERDICT_AC)
        audience_add_test_files(audience, label->name, &label->input, &label->answer, message);
    return message;
}

static bool group_holds(const Group *group, uint32_t test)
{
    for (guint i = 0; i < group->members->len; i++) {
        const GroupMember *member = &g_array_index(group->members, GroupMember, i);
        if (member->group ? group_holds(member->group, test) : member->test == test)
            return true;
    }
    return false;
}

/* `unfailed` lists the subtasks in which no earlier test has failed. */
static bool is_first_failure(const Judging *judging, const TestResult *result, GPtrArray *unfailed)
{
    bool is_first = result->test + 1 == judging->outcome.failed_test;
    for (guint i = unfailed->len; result->verdict != VERDICT_AC && i-- > 0;) {
        if (group_holds(unfailed->pdata[i], result->test)) {
            g_ptr_array_remove_index(unfailed, i);
            is_first = true;
        }
    }
    return is_first;
}

static TestLabel label_of(const Test *test)
{
    return (TestLabel){test->name, test->input->digest, test->answer->digest};
}

/* Without labels, the judging is under way, and its tests are the problem's present ones. */
static void add_judging(const Audience *audience, const Run *run, const Judging *judging,
                        const GArray *labels, Wire__RunDetail *detail)
{
    const Problem *problem = audience->ledger->problems->pdata[run->problem];
    detail->compiler_output = arena_text(audience->arena, judging->compiler_output);
    if (audience_is_jury(audience))
        detail->fault = arena_text(audience->arena, judging->fault);
    Feedback feedback = feedback_for(audience, run);
    bool is_present = run->result.version == audience->ledger->problem_states[run->problem].version;
    g_autoptr(GPtrArray) unfailed =
        problem->root ? group_subtasks(problem->root) : g_ptr_array_new();
    for (guint i = 0; feedback != FEEDBACK_NONE && i < judging->results->len; i++) {
        const TestResult *result = judging->results->pdata[i];
        if (feedback == FEEDBACK_FIRST_FAILURE && !is_first_failure(judging, result, unfailed))
            continue;
        TestLabel label = !labels || (is_present && result->test < problem->tests->len)
                              ? label_of(problem->tests->pdata[result->test])
                              : g_array_index(labels, TestLabel, i);
        wire_append(audience->arena, detail, tests, test_result(audience, result, &label));
    }
}

static void add_sources(const Audience *audience, const Run *run, Wire__RunDetail *detail)
{
    g_autoptr(Program) program = run_program(audience->ledger, run);
    for (guint i = 0; i < program->files->len; i++) {
        const Asset *file = program->files->pdata[i];
        g_autoptr(GBytes) content = runs_source(audience->ledger, file->digest.hex);
        Wire__Source *source = wire_new(audience->arena, source);
        source->name = arena_text(audience->arena, file->name);
        if (content)
            source->content = arena_bytes(audience->arena, content);
        wire_append(audience->arena, detail, sources, source);
    }
}

Wire__RunDetail *audience_run_detail(const Audience *audience, const Run *run)
{
    Wire__RunDetail *detail = wire_new(audience->arena, run_detail);
    detail->run = audience_run(audience, run);
    if (!detail->run)
        return NULL;
    add_sources(audience, run, detail);
    g_autoptr(GArray) labels = NULL;
    g_autoptr(Judging) stored =
        run->result.judging ? judgings_load(audience->ledger, run->result, &labels) : NULL;
    const Judging *judging = stored ? stored : scheduler_progress(audience->scheduler, run);
    if (judging && !is_withheld(audience, run))
        add_judging(audience, run, judging, labels, detail);
    if (audience_is_jury(audience))
        judgings_add_history(audience->arena, audience->ledger, run, detail);
    g_autoptr(GPtrArray) log = audience_log(audience, 0, run->id);
    for (guint i = 0; i < log->len; i++)
        wire_append(audience->arena, detail, log, log->pdata[i]);
    return detail;
}
