#include "shared/problem/plan.h"

#include "shared/problem/tally.h"

#include <string.h>

typedef struct {
    bool is_taken;
    bool has_counted;
    uint32_t wanted_count; /* Stops on the way ahead that need it. */
    uint32_t first_stop;
    TestResult *result; /* The judging's, once a test has counted. */
    Grading grading;
} PlanStep;

/* A group on the walk. */
typedef struct GroupVisit {
    const Group *group;
    struct GroupVisit *parent;
    uint32_t last_stop;
    uint32_t grading_step; /* 0 unless it has a grader. */
    bool is_ignored;       /* Itself, or a group around it. */
    bool is_skipped;
    GArray *marks;
    Mark mark; /* Once it has ended. */
} GroupVisit;

/* The groups laid out in a line: each one's start, its members, and its end. */
typedef struct {
    enum { STOP_START, STOP_TEST, STOP_END } kind;
    GroupVisit *visit;
    const GroupMember *member;
    bool is_cut; /* The walk will pass it by. */
} Stop;

struct Plan {
    const Problem *problem;
    Group *own_root;   /* When the problem's groups are not the ones walked. */
    bool has_stand_in; /* The first test is run in place of samples. */
    Judging *judging;
    GArray *steps;
    GArray *stops;
    GPtrArray *visits;
    uint32_t position;   /* Of the walk. */
    uint32_t first_open; /* No stop before this one has an open step. */
    uint32_t open_count;
};

static PlanStep *step_at(const Plan *plan, uint32_t step)
{
    return &g_array_index(plan->steps, PlanStep, step);
}

static Stop *stop_at(const Plan *plan, uint32_t stop)
{
    return &g_array_index(plan->stops, Stop, stop);
}

static bool is_open(const PlanStep *step)
{
    return step->wanted_count > 0 && !step->is_taken;
}

static void want(Plan *plan, uint32_t index, uint32_t stop)
{
    PlanStep *step = step_at(plan, index);
    if (step->wanted_count++ == 0) {
        step->first_stop = stop;
        plan->open_count++;
    }
    plan->first_open = MIN(plan->first_open, stop);
}

static void visit_free(void *visit)
{
    g_array_unref(((GroupVisit *)visit)->marks);
    g_free(visit);
}

static void lay_out(Plan *plan, const Group *group, GroupVisit *parent)
{
    GroupVisit *visit = g_new(GroupVisit, 1);
    *visit = (GroupVisit){.group = group,
                          .parent = parent,
                          .is_ignored = group->is_ignored || (parent && parent->is_ignored),
                          .marks = g_array_new(false, false, sizeof(Mark))};
    g_ptr_array_add(plan->visits, visit);
    g_array_append_vals(plan->stops, &(Stop){.kind = STOP_START, .visit = visit}, 1);
    for (guint i = 0; i < group->members->len; i++) {
        const GroupMember *member = &g_array_index(group->members, GroupMember, i);
        if (member->group) {
            lay_out(plan, member->group, visit);
            continue;
        }
        want(plan, member->test, plan->stops->len);
        g_array_append_vals(plan->stops, &(Stop){STOP_TEST, visit, member, false}, 1);
    }
    visit->last_stop = plan->stops->len;
    g_array_append_vals(plan->stops, &(Stop){.kind = STOP_END, .visit = visit}, 1);
}

static Plan *plan_of(const Problem *problem, Group *own_root)
{
    Plan *plan = g_new(Plan, 1);
    *plan = (Plan){.problem = problem,
                   .own_root = own_root,
                   .judging = judging_new(),
                   .steps = g_array_new(false, true, sizeof(PlanStep)),
                   .stops = g_array_new(false, false, sizeof(Stop)),
                   .visits = g_ptr_array_new_with_free_func(visit_free)};
    g_array_set_size(plan->steps, problem->tests->len);
    lay_out(plan, own_root ? own_root : problem->root, NULL);
    plan->judging->outcome.test_count = plan->open_count;
    if (problem->tests->len == 0)
        plan_abandon(plan, "the problem has no tests");
    return plan;
}

typedef enum { ALL_TESTS, SAMPLES_ONLY } Scope;

static Group *pass_or_fail(const Problem *problem, Scope scope)
{
    Group *root = group_new("");
    for (guint i = 0; i < problem->tests->len; i++)
        if (scope == ALL_TESTS || ((const Test *)problem->tests->pdata[i])->is_sample)
            group_add_test(root, i, 0);
    return root;
}

Plan *plan_new(const Problem *problem)
{
    return plan_of(problem, problem->root ? NULL : pass_or_fail(problem, ALL_TESTS));
}

Plan *plan_new_for_samples(const Problem *problem)
{
    Group *root = pass_or_fail(problem, SAMPLES_ONLY);
    bool has_stand_in =
        root->members->len == 0 && problem->tests->len && problem->kind != KIND_OUTPUT_ONLY;
    if (has_stand_in)
        group_add_test(root, 0, 0);
    Plan *plan = plan_of(problem, root);
    plan->has_stand_in = has_stand_in;
    return plan;
}

Plan *plan_new_for_try(const Problem *problem, bool has_own_input)
{
    Group *root = has_own_input ? group_new("") : pass_or_fail(problem, SAMPLES_ONLY);
    if (has_own_input && problem->tests->len)
        group_add_test(root, 0, 0);
    root->stops_at_failure = false;
    return plan_of(problem, root);
}

void plan_free(Plan *plan)
{
    for (guint i = 0; i < plan->steps->len; i++) {
        PlanStep *step = step_at(plan, i);
        if (!step->has_counted)
            g_clear_pointer(&step->result, test_result_free);
        g_free(step->grading.input);
    }
    g_array_unref(plan->steps);
    g_array_unref(plan->stops);
    g_ptr_array_unref(plan->visits);
    g_clear_pointer(&plan->own_root, group_free);
    judging_free(plan->judging);
    g_free(plan);
}

/* The rest of the group, after this stop, will not be walked. */
static void cut_after(Plan *plan, uint32_t stop, const GroupVisit *visit)
{
    while (++stop < visit->last_stop) {
        Stop *passed = stop_at(plan, stop);
        if (passed->kind == STOP_TEST && !passed->is_cut) {
            PlanStep *step = step_at(plan, passed->member->test);
            plan->open_count -= is_open(step) && step->wanted_count == 1;
            step->wanted_count--;
        }
        passed->is_cut = true;
    }
}

static const GroupVisit *find_visit(const Plan *plan, const char *name)
{
    for (guint i = 0; i < plan->visits->len; i++)
        if (strcmp(((const GroupVisit *)plan->visits->pdata[i])->group->name, name) == 0)
            return plan->visits->pdata[i];
    return NULL;
}

static void start_group(Plan *plan, GroupVisit *visit)
{
    for (char **name = visit->group->needs; *name && !visit->is_skipped; name++) {
        const GroupVisit *needed = find_visit(plan, *name);
        visit->is_skipped = !needed || needed->mark.verdict != VERDICT_AC;
        if (visit->is_skipped)
            visit->mark.verdict =
                needed && needed->mark.verdict ? needed->mark.verdict : VERDICT_WA;
    }
    if (visit->is_skipped)
        cut_after(plan, plan->position, visit);
}

static void count_result(Plan *plan, PlanStep *step)
{
    Outcome *outcome = &plan->judging->outcome;
    const TestResult *result = step->result;
    step->has_counted = true;
    g_ptr_array_add(plan->judging->results, step->result);
    outcome->cpu_ms = MAX(outcome->cpu_ms, result->cpu_ms);
    outcome->memory_kib = MAX(outcome->memory_kib, result->memory_kib);
    outcome->tests_passed += result->verdict == VERDICT_AC;
}

static bool pass_test(Plan *plan, const Stop *stop)
{
    PlanStep *step = step_at(plan, stop->member->test);
    const TestResult *result = step->result;
    if (!result)
        return false;
    if (!step->has_counted)
        count_result(plan, step);
    Outcome *outcome = &plan->judging->outcome;
    bool is_first_failure =
        result->verdict != VERDICT_AC && !outcome->failed_test && !stop->visit->is_ignored;
    if (is_first_failure || result->verdict == VERDICT_JE)
        outcome->failed_test = result->test + 1;
    if (result->verdict == VERDICT_JE)
        plan_abandon(plan, result->message);
    Mark mark = mark_of_test(stop->visit->group, stop->member, result);
    g_array_append_val(stop->visit->marks, mark);
    if (test_stops_group(stop->visit->group, result))
        cut_after(plan, plan->position, stop->visit);
    return true;
}

static bool take_grade(Plan *plan, GroupVisit *visit)
{
    if (!visit->grading_step) {
        visit->grading_step = plan->steps->len;
        PlanStep step = {
            .grading = {marks_for_grader(visit->marks), visit->group->grader_arguments}};
        g_array_append_val(plan->steps, step);
        want(plan, visit->grading_step, plan->position);
    }
    const TestResult *grade = step_at(plan, visit->grading_step)->result;
    if (grade)
        visit->mark = (Mark){grade->verdict, grade->credit.value};
    if (grade && grade->verdict == VERDICT_JE)
        plan_abandon(plan, grade->message);
    return grade != NULL;
}

/* Even one of an ignored group, which can still keep the groups that need it from running. */
static uint32_t first_failed_test(const Judging *judging)
{
    for (guint i = 0; i < judging->results->len; i++)
        if (((const TestResult *)judging->results->pdata[i])->verdict != VERDICT_AC)
            return ((const TestResult *)judging->results->pdata[i])->test + 1;
    return 0;
}

static void conclude(Plan *plan, const GroupVisit *root)
{
    Outcome *outcome = &plan->judging->outcome;
    Verdict verdict = root->mark.verdict;
    if (plan->has_stand_in && test_has_credit(step_at(plan, 0)->result))
        verdict = VERDICT_AC;
    outcome->has_score = !plan->own_root && plan->problem->is_scored;
    if (outcome->has_score) {
        outcome->score = root->mark.score;
        if (root->group->points && outcome->score >= root->group->points)
            verdict = VERDICT_AC;
        else if (outcome->failed_test)
            verdict = step_at(plan, outcome->failed_test - 1)->result->verdict;
    }
    for (guint i = 0; outcome->has_score && i < plan->visits->len; i++) {
        const GroupVisit *visit = plan->visits->pdata[i];
        if (visit->group->is_subtask)
            g_array_append_val(plan->judging->subtask_scores, visit->mark.score);
    }
    outcome->verdict = verdict;
    if (verdict == VERDICT_AC)
        outcome->failed_test = 0;
    else if (!outcome->failed_test)
        outcome->failed_test = first_failed_test(plan->judging);
}

static void hold_to_bound(Plan *plan, GroupVisit *visit)
{
    const Group *group = visit->group;
    visit->mark.score = score_settled(group, visit->mark.score);
    if (!group->points || visit->mark.score <= group->points || visit->is_ignored)
        return;
    g_autofree char *fault = g_strdup_printf(
        "%s got %g points, but can have only %g", *group->name ? group->name : "the run",
        score_to_points(visit->mark.score), score_to_points(group->points));
    plan_abandon(plan, fault);
}

static bool end_group(Plan *plan, GroupVisit *visit)
{
    if (!visit->is_skipped && visit->group->aggregation != AGGREGATION_GRADER)
        visit->mark = mark_of_group(visit->group, visit->marks);
    else if (!visit->is_skipped && !take_grade(plan, visit))
        return false;
    hold_to_bound(plan, visit);
    GroupVisit *parent = visit->parent;
    if (!parent && !plan_is_done(plan))
        conclude(plan, visit);
    if (!parent || visit->group->is_ignored)
        return true;
    g_array_append_val(parent->marks, visit->mark);
    if (parent->group->stops_at_failure && visit->mark.verdict != VERDICT_AC)
        cut_after(plan, plan->position, parent);
    return true;
}

static void walk(Plan *plan)
{
    for (; plan->judging->compiler_output && !plan_is_done(plan); plan->position++) {
        const Stop *stop = stop_at(plan, plan->position);
        if (stop->is_cut)
            continue;
        if (stop->kind == STOP_START)
            start_group(plan, stop->visit);
        else if (!(stop->kind == STOP_TEST ? pass_test(plan, stop) : end_group(plan, stop->visit)))
            return;
    }
}

uint32_t plan_open_count(const Plan *plan)
{
    return plan_is_done(plan) ? 0 : plan->open_count;
}

static bool has_open_step(const Plan *plan, const Stop *stop, uint32_t *out_step)
{
    *out_step = stop->kind == STOP_TEST ? stop->member->test : stop->visit->grading_step;
    bool has_step = stop->kind == STOP_TEST || (stop->kind == STOP_END && *out_step);
    return has_step && !stop->is_cut && is_open(step_at(plan, *out_step));
}

bool plan_take(Plan *plan, uint32_t *out_step)
{
    if (plan_open_count(plan) == 0)
        return false;
    while (!has_open_step(plan, stop_at(plan, plan->first_open), out_step))
        plan->first_open++;
    step_at(plan, *out_step)->is_taken = true;
    plan->open_count--;
    return true;
}

void plan_give_back(Plan *plan, uint32_t step)
{
    PlanStep *given = step_at(plan, step);
    if (!given->is_taken || given->result)
        return;
    given->is_taken = false;
    plan->open_count += is_open(given);
    plan->first_open = MIN(plan->first_open, given->first_stop);
}

Grading plan_grading(const Plan *plan, uint32_t step)
{
    return step_at(plan, step)->grading;
}

void plan_record_compilation(Plan *plan, bool has_succeeded, const char *output)
{
    if (plan->judging->compiler_output || plan_is_done(plan))
        return;
    plan->judging->compiler_output = g_strdup(output);
    if (!has_succeeded) {
        plan->judging->outcome.verdict = VERDICT_CE;
        plan->judging->outcome.has_score = !plan->own_root && plan->problem->is_scored;
    }
    walk(plan);
}

void plan_record(Plan *plan, TestResult *result)
{
    PlanStep *step = step_at(plan, result->test);
    g_assert(step->is_taken && !step->result);
    step->result = result;
    /* The walk may be far behind, but it is already clear that it will not go on in this group. */
    const Stop *stop = stop_at(plan, step->first_stop);
    if (stop->kind == STOP_TEST && test_stops_group(stop->visit->group, result))
        cut_after(plan, step->first_stop, stop->visit);
    walk(plan);
}

void plan_abandon(Plan *plan, const char *fault)
{
    if (plan_is_done(plan))
        return;
    plan->judging->outcome.verdict = VERDICT_JE;
    plan->judging->fault = g_strdup(fault ? fault : "the checker failed");
}

const Judging *plan_judging(const Plan *plan)
{
    return plan->judging;
}

bool plan_is_done(const Plan *plan)
{
    return plan->judging->outcome.verdict != VERDICT_NONE;
}
