#include "broker/rehearsal/play.h"

#include "shared/wire/rival.h"

#include <string.h>

/* Without a slot at work. A tester that has been lost is back sooner, if at all. */
#define STALL_MS MS_PER_MIN

static const Member *member_of(const Play *play, guint planned)
{
    const Account *account = play->set->cast->pdata[planned % play->set->cast->len];
    return ledger_member(server_ledger(play->server), account->login);
}

const GPtrArray *play_testers(const Play *play)
{
    return scheduler_testers(server_audience(play->server, NULL, NULL).scheduler);
}

static bool has_solution_in(const Ledger *ledger, const Language *language)
{
    for (guint i = 0; i < ledger->problems->len; i++) {
        const GPtrArray *solutions = ((const Problem *)ledger->problems->pdata[i])->solutions;
        for (guint j = 0; j < solutions->len; j++)
            if (!g_strcmp0(((const Solution *)solutions->pdata[j])->program->language,
                           language->id))
                return true;
    }
    return false;
}

bool play_is_known_to(const Ledger *ledger, const Tester *tester)
{
    const GPtrArray *languages = ledger->config->files->languages;
    for (guint i = 0; i < languages->len && !tester->offer->is_warm; i++) {
        const Language *language = languages->pdata[i];
        bool matters = language_is_expected(language, ledger->settings->languages) ||
                       has_solution_in(ledger, language);
        if (matters && !tester_has_tried(tester, language->id))
            return false;
    }
    return true;
}

static bool is_open_to_teams(const Play *play, const Problem *problem, const char *id)
{
    const Ledger *ledger = server_ledger(play->server);
    const Language *language = language_find(ledger->config->files->languages, id);
    return language && problem_allows_language(problem, id) &&
           testers_offer_language(play_testers(play), ledger->settings, language);
}

static const char *reason_to_skip(const Play *play, const Problem *problem,
                                  const Solution *solution)
{
    const Program *program = solution->program;
    int64_t size_bytes = 0;
    for (guint i = 0; i < program->files->len; i++) {
        const Asset *file = program->files->pdata[i];
        size_bytes += file->size_bytes;
        if (strchr(file->name, '/'))
            return "it has folders";
    }
    if (!solution->expected)
        return "its label names no verdict";
    if (size_bytes == 0 || size_bytes > problem->limits.source_bytes)
        return "a team could not send a source of its size";
    if (problem_fixed_language(problem))
        return NULL;
    if (!is_open_to_teams(play, problem, program->language))
        return "teams cannot use its language";
    return testers_have_language(play_testers(play), program->language)
               ? NULL
               : "no tester has its language";
}

static void list_pieces(Play *play)
{
    const GPtrArray *problems = server_ledger(play->server)->problems;
    for (guint i = 0; i < problems->len; i++) {
        const Problem *problem = problems->pdata[i];
        for (guint j = 0; j < problem->solutions->len; j++) {
            const Solution *solution = problem->solutions->pdata[j];
            Piece piece = {problem, solution, reason_to_skip(play, problem, solution)};
            g_array_append_val(play->pieces, piece);
        }
    }
}

/* Testers keep what they have compiled, and no two teams would send the same bytes. */
static void add_blank_line(GString *source)
{
    g_string_append_c(source, '\n');
    for (int i = 0; i < 32; i++)
        g_string_append_c(source, g_random_boolean() ? ' ' : '\t');
    g_string_append_c(source, '\n');
}

static Wire__Source *read_source(Arena *arena, const Asset *file, bool is_varied, GError **error)
{
    g_autoptr(GBytes) data = file_read(file->path, WIRE_MAX_REQUEST_BYTES, error);
    if (!data)
        return NULL;
    GString *text = g_string_new_len(g_bytes_get_data(data, NULL), (gssize)g_bytes_get_size(data));
    if (is_varied && g_utf8_validate(text->str, (gssize)text->len, NULL))
        add_blank_line(text);
    g_autoptr(GBytes) content = g_string_free_to_bytes(text);
    Wire__Source *source = wire_new(arena, source);
    source->name = arena_text(arena, file->name);
    source->content = arena_bytes(arena, content);
    return source;
}

static bool plan_run(Play *play, Piece *piece, GError **error)
{
    const Program *program = piece->solution->program;
    bool is_varied = !problem_fixed_language(piece->problem) && program->files->len == 1;
    g_autoptr(Arena) arena = arena_new();
    Wire__Request *request = wire_request(arena, WIRE__REQUEST__BODY_SUBMIT);
    request->submit->problem = arena_text(arena, piece->problem->label);
    request->submit->language = arena_text(arena, program->language);
    for (guint i = 0; i < program->files->len; i++) {
        Wire__Source *source = read_source(arena, program->files->pdata[i], is_varied, error);
        if (!source)
            return false;
        wire_append(arena, request->submit, sources, source);
    }
    rival_plan(play->rivals->pdata[play->planned->len % play->rivals->len], request);
    g_ptr_array_add(play->planned, piece);
    return true;
}

static bool plan_runs(Play *play, GError **error)
{
    for (guint i = 0; i < play->pieces->len; i++) {
        Piece *piece = &g_array_index(play->pieces, Piece, i);
        if (!piece->skip_reason && !plan_run(play, piece, error))
            return false;
    }
    for (guint i = 0; i < play->planned->len && play->planned->len < play->load.run_count; i++)
        if (!plan_run(play, play->planned->pdata[i], error))
            return false;
    return true;
}

static bool start_rivals(Play *play, GError **error)
{
    const GPtrArray *cast = play->set->cast;
    g_autoptr(Identity) identity = identity_new(play->set->contest_folder->connect_path, error);
    for (guint i = 0; identity && i < cast->len; i++) {
        const Account *account = cast->pdata[i];
        identity_set_password(identity, account->login, account->password);
        RivalStyle style = {.first_pause_ms = i * MS_PER_MIN / play->load.runs_per_minute,
                            .pause_ms = cast->len * MS_PER_MIN / play->load.runs_per_minute};
        Rival *rival = rival_new(identity, i, style);
        rival_ask(rival, "", "Is this a rehearsal?");
        g_ptr_array_add(play->rivals, rival);
    }
    return identity != NULL;
}

Play *play_start(const RehearsalSet *set, const Server *server, Load load, GError **error)
{
    g_autoptr(Play) play = g_new(Play, 1);
    *play = (Play){set,
                   server,
                   load,
                   g_array_new(false, false, sizeof(Piece)),
                   g_ptr_array_new(),
                   .rivals = g_ptr_array_new_with_free_func((GDestroyNotify)rival_free)};
    list_pieces(play);
    return start_rivals(play, error) && plan_runs(play, error) ? g_steal_pointer(&play) : NULL;
}

void play_free(Play *play)
{
    g_ptr_array_unref(play->rivals);
    g_ptr_array_unref(play->planned);
    g_array_unref(play->pieces);
    g_clear_error(&play->refusal);
    g_free(play);
}

static bool is_waiting(const Ledger *ledger)
{
    for (guint i = ledger->runs->len; i-- > 0;)
        if (!((const Run *)ledger->runs->pdata[i])->result.judging)
            return true;
    return false;
}

void play_finish(Play *play, const bool *is_told_to_stop)
{
    int64_t idle_since_mono_ms = now_mono_ms();
    while (!*is_told_to_stop && !server_failure(play->server) &&
           !rivals_are_finished(play->rivals, &play->refusal) &&
           now_mono_ms() - idle_since_mono_ms < STALL_MS) {
        uint32_t busy_count =
            scheduler_lease_count(server_audience(play->server, NULL, NULL).scheduler);
        int64_t before_mono_ms = now_mono_ms();
        if (busy_count || !is_waiting(server_ledger(play->server)))
            idle_since_mono_ms = before_mono_ms;
        g_main_context_iteration(NULL, true);
        play->busy_slot_ms += busy_count * (now_mono_ms() - before_mono_ms);
    }
}

const Run *play_run(const Play *play, guint planned)
{
    const GPtrArray *runs = member_of(play, planned)->runs;
    guint place = planned / play->set->cast->len;
    const Run *run = place < runs->len ? runs->pdata[place] : NULL;
    return run && run->result.judging ? run : NULL;
}
