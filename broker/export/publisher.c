#include "broker/export/publisher.h"

#include "broker/export/metrics.h"
#include "broker/export/output.h"
#include "broker/export/own_files.h"
#include "broker/export/results.h"
#include "broker/export/web_page.h"
#include "shared/base/error.h"
#include "shared/base/print.h"

#define MIN_REST_MS 2000
#define REST_MS_PER_ACCOUNT 1 /* A large page shares the disk with the store. */
#define SLICE_US 1000
#define BETWEEN_SLICES_MS 2

/* What one writing needs. It owns all of that, so the ledger may change or go meanwhile. */
typedef struct {
    Arena *arena;
    uint32_t load_count; /* The server's. */
    guint next_member;
    const Wire__Contest *contest;
    const Wire__Health *health;
    GArray *placings;
    RunFigures figures;
} StandingsCopy;

/* Once the writer has started, only it uses this. */
typedef struct {
    char *path; /* NULL: not wanted. */
    Digest written;
    bool is_failing;
} Notice;

struct Publisher {
    const Server *server;
    Notice page;
    Notice metrics;
    guint timer;
    StandingsCopy *draft; /* While it is being gathered. */
    GThreadPool *writer;
};

static void draft_free(void *data)
{
    StandingsCopy *draft = data;
    g_array_unref(draft->placings);
    arena_free(draft->arena);
    g_free(draft);
}

static bool replace(Notice *notice, const GString *text, GError **error)
{
    Digest digest = digest_of(text->str, text->len);
    if (g_str_equal(digest.hex, notice->written.hex) &&
        g_file_test(notice->path, G_FILE_TEST_EXISTS))
        return true;
    g_autoptr(Output) output = output_open(notice->path, 0666, error);
    if (!output)
        return false;
    fputs(text->str, output->stream);
    if (!output_commit(output, OUTPUT_FLEETING, error))
        return false;
    notice->written = digest;
    return true;
}

static void log_change(Notice *notice, const GError *error)
{
    if (error && !notice->is_failing)
        print_log("cannot update %s", error->message);
    else if (!error && notice->is_failing)
        print_log("%s is up to date again", notice->path);
    notice->is_failing = error != NULL;
}

static void write_page(Notice *notice, const StandingsCopy *draft)
{
    g_autoptr(GError) error = NULL;
    board_rank(draft->contest, draft->placings);
    g_autoptr(GString) page = web_page_start(draft->contest, draft->placings, PAGE_LIVE, &error);
    if (page) {
        web_page_finish(page);
        replace(notice, page, &error);
    }
    log_change(notice, error);
}

static void write_metrics(Notice *notice, const StandingsCopy *draft)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GString) text = metrics_format(draft->contest, draft->health, &draft->figures);
    replace(notice, text, &error);
    log_change(notice, error);
}

static void write_draft(void *draft, void *data)
{
    Publisher *board = data;
    if (board->metrics.path)
        write_metrics(&board->metrics, draft);
    if (board->page.path)
        write_page(&board->page, draft);
    draft_free(draft);
}

static StandingsCopy *draft_start(const Server *server)
{
    Arena *arena = arena_new();
    const Audience public = server_audience(server, audience_reader(STANDINGS_PUBLIC), arena);
    const Audience jury = server_audience(server, audience_reader(STANDINGS_TRUE), arena);
    StandingsCopy *draft = g_new(StandingsCopy, 1);
    *draft = (StandingsCopy){.arena = arena,
                             .load_count = server_load_count(server),
                             .contest = audience_contest(&public, &(Wire__Look)WIRE__LOOK__INIT),
                             .health = audience_health(&jury),
                             .placings = g_array_new(false, false, sizeof(Placing))};
    return draft;
}

/* True once the draft is whole. */
static bool gather_slice(const Publisher *board, StandingsCopy *draft)
{
    const Audience public =
        server_audience(board->server, audience_reader(STANDINGS_PUBLIC), draft->arena);
    const Standings *standings = audience_standings(&public, &(Wire__Look)WIRE__LOOK__INIT);
    const GPtrArray *members = public.ledger->members;
    int64_t end_us = g_get_monotonic_time() + SLICE_US;
    for (; draft->next_member < members->len && g_get_monotonic_time() < end_us;
         draft->next_member++) {
        const Member *member = members->pdata[draft->next_member];
        const Wire__Row *row =
            board->page.path ? audience_row(&public, standings, member->index) : NULL;
        if (row)
            g_array_append_vals(draft->placings, (Placing[]){board_placing(row)}, 1);
        if (board->metrics.path)
            metrics_count_runs(&draft->figures, public.ledger, member);
    }
    return draft->next_member == members->len;
}

static gboolean on_timer(void *data)
{
    Publisher *board = data;
    if (board->draft && board->draft->load_count != server_load_count(board->server))
        g_clear_pointer(&board->draft, draft_free);
    /* While the writer is behind, more drafts would only pile up. */
    bool can_go_on = !server_failure(board->server) && !g_thread_pool_unprocessed(board->writer);
    if (can_go_on && !board->draft)
        board->draft = draft_start(board->server);
    if (can_go_on && gather_slice(board, board->draft))
        g_thread_pool_push(board->writer, g_steal_pointer(&board->draft), NULL);
    guint accounts = can_go_on ? server_ledger(board->server)->members->len : 0;
    guint rest_ms = MAX(MIN_REST_MS, accounts * REST_MS_PER_ACCOUNT);
    board->timer = g_timeout_add(board->draft ? BETWEEN_SLICES_MS : rest_ms, on_timer, board);
    return G_SOURCE_REMOVE;
}

static bool can_write(const char *path, GError **error)
{
    g_autoptr(Output) trial = path ? output_open(path, 0666, error) : NULL;
    return trial || !path;
}

Publisher *publisher_start(const Server *server, const char *scoreboard_folder,
                           const char *metrics_path, GError **error)
{
    g_autoptr(Publisher) board = g_new(Publisher, 1);
    *board = (Publisher){.server = server,
                         .page.path = scoreboard_folder
                                          ? g_build_filename(scoreboard_folder, "index.html", NULL)
                                          : NULL,
                         .metrics.path = g_strdup(metrics_path)};
    const char *contest = server_ledger(server)->contest_folder->path;
    if ((board->page.path && !own_files_check_output(contest, board->page.path, error)) ||
        (metrics_path && !own_files_check_output(contest, metrics_path, error)))
        return NULL;
    if (scoreboard_folder && g_mkdir_with_parents(scoreboard_folder, 0777) != 0) {
        error_from_errno(error, ERROR_INPUT, scoreboard_folder);
        return NULL;
    }
    if (!can_write(board->page.path, error) || !can_write(metrics_path, error))
        return NULL;
    board->writer = g_thread_pool_new(write_draft, board, 1, true, error);
    board->timer = g_timeout_add(0, on_timer, board);
    return board->writer ? g_steal_pointer(&board) : NULL;
}

void publisher_free(Publisher *board)
{
    g_clear_handle_id(&board->timer, g_source_remove);
    g_clear_pointer(&board->draft, draft_free);
    if (board->writer)
        g_thread_pool_free(board->writer, false, true);
    g_free(board->page.path);
    g_free(board->metrics.path);
    g_free(board);
}
