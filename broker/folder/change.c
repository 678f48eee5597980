#include "broker/folder/change.h"

#include "broker/audience/audience.h"
#include "broker/folder/differences.h"
#include "broker/ledger/log.h"
#include "broker/ledger/problems.h"
#include "broker/ledger/ruling_checks.h"
#include "broker/ledger/timekeeping.h"
#include "shared/base/error.h"
#include "shared/base/text.h"
#include "shared/wire/board.h"

#include <string.h>

bool contest_has_started(const Ledger *ledger)
{
    return timekeeping_phase(ledger) != PHASE_BEFORE;
}

void change_free(Change *change)
{
    g_clear_pointer(&change->config, config_free);
    g_clear_pointer(&change->credentials, credentials_free);
    arena_free(change->arena);
    g_string_free(change->differences, true);
    g_string_free(change->kept_letters, true);
    g_clear_error(&change->refusal);
    g_free(change);
}

static uint32_t last_decision(Store *store)
{
    g_autoptr(Rows) rows = store_read_all(
        store,
        "SELECT id FROM log WHERE author NOTNULL OR ruling NOTNULL ORDER BY id DESC LIMIT 1");
    return rows_next(rows) ? rows_count(rows, 0) : 0;
}

bool change_is_current(const Change *change, const Ledger *ledger)
{
    return change->last_decision == last_decision(ledger->store) &&
           (!change->preview || change->phase == timekeeping_phase(ledger));
}

/* A limit in a file replaces the jury's ruling on it, if the file's is the later one. */
static void date_problems(const Change *change, const Config *old, Store *store)
{
    g_autoptr(Rows) rows = store_read_all(store, "SELECT count(*) FROM rulings");
    uint32_t ruling_count = rows_next(rows) ? rows_count(rows, 0) : 0;
    const GPtrArray *problems = change->config->files->problems;
    for (guint i = 0; i < problems->len; i++) {
        const Problem *problem = problems->pdata[i];
        ProblemRecord *now = config_record(change->config, problem->id);
        const ProblemRecord *then = config_record(old, problem->id);
        now->version_since_ruling = ruling_count;
        if (!then)
            continue;
        const Limits *was = &g_array_index(then->limits, Limits, 0);
        const Limits *is = &g_array_index(now->limits, Limits, 0);
        if (g_str_equal(then->version.hex, now->version.hex))
            now->version_since_ruling = then->version_since_ruling;
        now->time_limit_since_ruling =
            was->time_ms == is->time_ms ? then->time_limit_since_ruling : ruling_count;
        now->memory_limit_since_ruling =
            was->memory_kib == is->memory_kib ? then->memory_limit_since_ruling : ruling_count;
    }
}

/* Lets a moved end be judged as `agon jury extend` would be. */
static bool allows_new_end(const Ledger *before, const Ledger *after, GError **error)
{
    const Clock *was = before->terms->clock;
    const Clock *is = after->terms->clock;
    Ruling like = {.kind = RULING_EXTEND,
                   .at_unix_ms = before->now_unix_ms,
                   .amount = is->duration_ms - was->duration_ms};
    if (was->is_start_recorded)
        return like.amount == 0 || ruling_is_allowed(before, &like, error);
    bool is_moved = like.amount != 0 || was->start_unix_ms != is->start_unix_ms;
    return !is_moved || timekeeping_phase(after) < PHASE_ENDED ||
           error_set(error, ERROR_REFUSED, "that would put the end in the past");
}

static int compare_texts(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* Of every team's cells, totals, ranks and awards. Names are not results, and may be corrected. */
static Digest digest_results(const Ledger *ledger, const Standings *standings)
{
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GArray) placings = g_array_new(false, false, sizeof(Placing));
    for (uint32_t team = 0; team < ledger->accounts->len; team++) {
        if (((const Account *)ledger->accounts->pdata[team])->role != ROLE_TEAM)
            continue;
        Placing placing = board_placing(board_row(arena, standings, team, BOARD_WITH_PROBLEMS));
        g_array_append_val(placings, placing);
    }
    board_rank(board_contest(arena, ledger->terms, BOARD_WITH_PROBLEMS), placings);

    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < placings->len; i++) {
        const Placing *placing = &g_array_index(placings, Placing, i);
        Wire__Row row = *(const Wire__Row *)placing->item;
        row.name = row.group = NULL;
        g_autoptr(GBytes) packed = wire_pack(&row);
        Digest digest = digest_of(g_bytes_get_data(packed, NULL), g_bytes_get_size(packed));
        g_ptr_array_add(lines, g_strdup_printf("%s %u %u %d %d", digest.hex, placing->rank,
                                               placing->group_rank, placing->medal,
                                               placing->is_group_winner));
    }
    g_ptr_array_sort(lines, compare_texts);
    Hasher hasher;
    hasher_start(&hasher);
    for (guint i = 0; i < lines->len; i++)
        hasher_add_text(&hasher, lines->pdata[i]);
    return hasher_finish(&hasher);
}

/* Exports give the public ones, which a freeze would change. */
static bool have_same_results(const Ledger *a, const Ledger *b)
{
    return g_str_equal(digest_results(a, a->true_standings).hex,
                       digest_results(b, b->true_standings).hex) &&
           g_str_equal(digest_results(a, a->public_standings).hex,
                       digest_results(b, b->public_standings).hex);
}

static bool is_allowed(const Ledger *before, const Ledger *after, GError **error)
{
    if (!contest_folder_keep_every_run(before->store, after->problems, error))
        return false;
    if (before->terms->clock->is_finalized && !have_same_results(before, after))
        return error_set(error, ERROR_REFUSED,
                         "the results are final, and these edits would change them. Take the edits "
                         "back, or first undo the finalizing with `agon jury undo`");
    g_autoptr(GError) cause = NULL;
    return allows_new_end(before, after, &cause) ||
           error_set(error, ERROR_REFUSED,
                     "contest.yaml moves the end, but %s. Correct its duration and start_time",
                     cause->message);
}

static void describe_limits(GString *lines, const Ledger *before, const Ledger *after)
{
    for (guint i = 0; i < after->problems->len; i++) {
        const Problem *problem = after->problems->pdata[i];
        int earlier = ledger_problem_by_id(before, problem->id);
        if (earlier < 0)
            continue;
        const Limits *was = &((const Problem *)before->problems->pdata[earlier])->limits;
        const Limits *package = problems_package_limits(before, earlier);
        if (was->time_ms != package->time_ms && was->time_ms != problem->limits.time_ms)
            g_string_append_printf(lines, "Problem %s: that replaces the jury's limit of %s.\n",
                                   problem->label, format_limit(was->time_ms).text);
        if (was->memory_kib != package->memory_kib && was->memory_kib != problem->limits.memory_kib)
            g_string_append_printf(lines, "Problem %s: that replaces the jury's limit of %s.\n",
                                   problem->label, format_size(was->memory_kib * KIB).text);
    }
}

static Figure format_rank(uint32_t rank)
{
    return rank ? format_count(rank) : (Figure){"none"};
}

static void describe_moves(GString *lines, const Wire__Preview *preview)
{
    unsigned unmoved_count = 0;
    for (size_t i = 0; i < preview->n_moves; i++) {
        const Wire__Move *move = preview->moves[i];
        if (move->before->rank == move->after->rank)
            unmoved_count++;
        else
            g_string_append_printf(lines, "%s: rank is %s (was %s).\n", move->team,
                                   format_rank(move->after->rank).text,
                                   format_rank(move->before->rank).text);
    }
    if (unmoved_count)
        g_string_append_printf(lines, "Teams with another total but the same rank: %u.\n",
                               unmoved_count);
}

static Ledger *load_ledger_with(const ContestFolder *reader, Config *config, ContestFolder *copy,
                                GError **error)
{
    *copy = *reader;
    copy->config = config;
    return ledger_load(copy, error);
}

static bool compare_with(Change *change, const ContestFolder *reader, Config *old, GError **error)
{
    ContestFolder old_folder;
    g_autoptr(Ledger) before = load_ledger_with(reader, old, &old_folder, error);
    if (!before)
        return false;
    change->phase = timekeeping_phase(before);
    /* An edit of start_time can still take a start back, until a run has counted. */
    int64_t start_unix_ms = change->config->files->settings->start_unix_ms;
    bool stays_started = before->terms->clock->is_start_recorded ||
                         (start_unix_ms && start_unix_ms <= before->now_unix_ms);
    if (contest_has_started(before) && stays_started)
        config_keep_labels(change->config, reader->store, change->kept_letters);

    ContestFolder new_folder;
    g_autoptr(Ledger) after = load_ledger_with(reader, change->config, &new_folder, error);
    if (!after)
        return false;
    change->preview = audience_change_preview(change->arena, before, after);
    differences_describe(change->differences, old, change->config);
    if (change->differences->len)
        g_string_append(change->differences, change->kept_letters->str);
    describe_limits(change->differences, before, after);
    describe_moves(change->differences, change->preview);
    g_autoptr(GError) cause = NULL;
    if (!is_allowed(before, after, &cause))
        error_set(&change->refusal, error_kind(cause), "%s.\n%s", cause->message,
                  g_strchomp(change->differences->str));
    return true;
}

Change *change_assess(const ContestFolder *contest_folder, Config *config, GError **error)
{
    g_autoptr(Change) change = g_new(Change, 1);
    *change = (Change){config, .arena = arena_new(), .differences = g_string_new(NULL),
                       .kept_letters = g_string_new(NULL)};
    /* The loop may replace the contest folder's configuration meanwhile, so that is not read. */
    g_autoptr(Store) store = store_open(contest_folder->store_path, STORE_READ, error);
    ContestFolder reader = {.path = contest_folder->path,
                            .passwords_path = contest_folder->passwords_path,
                            .blobs_dir = contest_folder->blobs_dir,
                            .keys = contest_folder->keys,
                            .store = store};
    g_autoptr(Config) old = store ? config_load(store, contest_folder->blobs_dir, error) : NULL;
    if (!old)
        return NULL;
    change->last_decision = last_decision(store);
    date_problems(change, old, store);
    json_auto_t *was = config_to_json(old);
    json_auto_t *is = config_to_json(config);
    if (!json_equal(was, is) &&
        !(compare_with(change, &reader, old, error) && contest_folder_sync(contest_folder, error)))
        return NULL;
    if (change->refusal)
        return g_steal_pointer(&change);
    change->credentials = credentials_choose(&reader, config->files->accounts, error);
    if (!change->credentials)
        return NULL;
    credentials_describe(change->differences, change->credentials);
    return g_steal_pointer(&change);
}

/* The log's tables show a reason on one line. Caller frees. */
static char *as_reason(const char *lines)
{
    return *lines ? g_strchomp(g_strdelimit(g_strdup(lines), "\n", ' ')) : NULL;
}

bool change_enter(const Change *change, Ledger *ledger, const Member *author, GError **error)
{
    /* A team may have sent a run since the change was assessed. */
    if (!contest_folder_keep_every_run(ledger->store, change->config->files->problems, error) ||
        !credentials_issue(ledger->contest_folder, change->credentials, error))
        return false;
    config_store(change->config, ledger->store, author ? author->login : NULL, ledger->now_unix_ms);
    if (!contest_has_started(ledger))
        config_forget_other_labels(change->config, ledger->store);
    g_autofree char *reason = as_reason(change->differences->str);
    log_add(ledger, (LogEntry){.author = author, .reason = reason},
            "the contest's folder is read again");
    return true;
}

void change_refuse(ContestFolder *contest_folder, Ledger *ledger, const Member *author,
                   const GError *cause)
{
    g_free(contest_folder->refusal);
    contest_folder->refusal = g_strndup(cause->message, strcspn(cause->message, "\n"));
    g_autofree char *reason = as_reason(cause->message);
    log_add(ledger, (LogEntry){.author = author, .reason = reason},
            "the contest's folder is not taken: %s", contest_folder->refusal);
    ledger->news.has_health = true;
}
