#include "broker/children/local_tester.h"
#include "broker/commands/commands.h"
#include "broker/rehearsal/report.h"
#include "shared/base/child.h"
#include "shared/base/error.h"
#include "shared/base/print.h"
#include "shared/base/text.h"
#include "shared/wire/connect_file.h"

#include <string.h>

/* A tester that tries a standby's address in turn is here within this time. */
#define GATHERING_MS (15 * MS_PER_S)
#define MAX_WAIT_FOR_TESTERS_MS MS_PER_MIN
#define MAX_PREPARING_MS (10 * MS_PER_MIN)

#define TEAMS_PER_RUN_A_MINUTE 5
#define MIN_RUNS_PER_MINUTE 30
#define MINUTES 2
#define MAX_RUNS 100000

typedef struct {
    char *listen;
    uint32_t slot_count;
    uint32_t tester_count; /* 0: as many as come. */
    Load load;             /* Either is 0 unless it is given. */
} RehearsalOptions;

static void options_clear(RehearsalOptions *options)
{
    g_free(options->listen);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RehearsalOptions, options_clear)

/* Where testers look for the contest's broker. */
static char *usual_listen(const char *path)
{
    g_autofree char *connect_path = g_build_filename(path, "state", "connect", NULL);
    g_autoptr(ConnectFile) file = connect_file_load(connect_path, NULL);
    const char *address = file ? file->addresses[0] : "127.0.0.1:0";
    return g_str_has_prefix(address, "127.") ? g_strdup(address)
                                             : g_strconcat("0.0.0.0", strrchr(address, ':'), NULL);
}

static bool read_options(const Invocation *invocation, RehearsalOptions *out, GError **error)
{
    const char *listen = invocation_option(invocation, "listen");
    out->listen = listen ? g_strdup(listen) : usual_listen(invocation->arguments[0]);
    out->slot_count = g_str_has_prefix(out->listen, "127.");
    return invocation_count(invocation, "slots", 0, WIRE_MAX_SLOTS, &out->slot_count, error) &&
           invocation_count(invocation, "testers", 1, 1000, &out->tester_count, error) &&
           invocation_count(invocation, "rate", 1, MAX_RUNS, &out->load.runs_per_minute, error) &&
           invocation_count(invocation, "runs", 1, MAX_RUNS, &out->load.run_count, error);
}

static Load choose_load(Load load, uint32_t team_count)
{
    if (!load.runs_per_minute)
        load.runs_per_minute = MAX(team_count / TEAMS_PER_RUN_A_MINUTE, MIN_RUNS_PER_MINUTE);
    if (!load.run_count)
        load.run_count = MINUTES * load.runs_per_minute;
    return load;
}

static uint32_t count_testers(const Server *server, bool *out_are_prepared)
{
    const GPtrArray *testers = scheduler_testers(server_audience(server, NULL, NULL).scheduler);
    uint32_t count = 0;
    *out_are_prepared = true;
    for (guint i = 0; i < testers->len; i++) {
        const Tester *tester = testers->pdata[i];
        count += tester->is_online;
        *out_are_prepared &= !tester->is_online || play_is_known_to(server_ledger(server), tester);
    }
    return count;
}

static bool await_testers(const Server *server, uint32_t wanted, const bool *is_told_to_stop,
                          GError **error)
{
    for (int64_t start_mono_ms = now_mono_ms(); !*is_told_to_stop && !server_failure(server);) {
        bool are_prepared = false;
        uint32_t count = count_testers(server, &are_prepared);
        int64_t waited_ms = now_mono_ms() - start_mono_ms;
        if (count < MAX(wanted, 1) && waited_ms > MAX_WAIT_FOR_TESTERS_MS)
            return error_set(error, ERROR_UNAVAILABLE,
                             "not ready: %u tester%s came within a minute; run `agon doctor` on "
                             "those that are missing, or add --slots 1 to judge here",
                             count, text_plural(count));
        bool are_here = wanted ? count >= wanted : count > 0 && waited_ms > GATHERING_MS;
        if (are_here && (are_prepared || waited_ms > MAX_PREPARING_MS))
            return true;
        g_main_context_iteration(NULL, true);
    }
    return error_set(error, ERROR_UNAVAILABLE, "the rehearsal was stopped before it began");
}

static bool perform(Invocation *invocation, const RehearsalSet *set, const Server *server,
                    Load load, const bool *is_told_to_stop, GError **error)
{
    g_autoptr(Play) play = play_start(set, server, load, error);
    if (!play)
        return false;
    print_note("Sending %u run%s, %u a minute.", play->planned->len,
               text_plural(play->planned->len), load.runs_per_minute);
    play_finish(play, is_told_to_stop);
    if (server_failure(server)) {
        g_propagate_error(error, g_error_copy(server_failure(server)));
        return false;
    }
    json_auto_t *report = invocation->json ? json_incref(invocation->json) : json_object();
    invocation->exit_status = rehearsal_assess(play, report) ? 0 : ERROR_REFUSED;
    if (!invocation->json)
        rehearsal_print(report);
    return true;
}

static bool run_rehearse(Invocation *invocation, GError **error)
{
    g_auto(RehearsalOptions) options = {0};
    if (!read_options(invocation, &options, error))
        return false;
    const bool *is_told_to_stop = stop_signals_catch();
    g_autoptr(RehearsalSet) set = rehearsal_set_open(invocation->arguments[0], error);
    g_autoptr(Server) server =
        set ? server_start(set->contest_folder, options.listen, error) : NULL;
    if (!server)
        return false;
    g_auto(GStrv) addresses = server_addresses(server);
    ConnectFile connect = {addresses, set->contest_folder->keys.public};
    if (!connect_file_save(&connect, set->contest_folder->connect_path, error))
        return false;
    /* It is the real folder, with the copy in it, that no run may read. */
    ContestFolder hidden = *set->contest_folder;
    hidden.path = invocation->arguments[0];
    g_autoptr(LocalTester) tester =
        options.slot_count ? local_tester_start(&hidden, options.slot_count, error) : NULL;
    if (options.slot_count && !tester)
        return false;
    print_note("Waiting on %s for testers to come and try their languages.", addresses[0]);
    return await_testers(server, options.tester_count, is_told_to_stop, error) &&
           perform(invocation, set, server, choose_load(options.load, set->roster_team_count),
                   is_told_to_stop, error);
}

const Command rehearse_command = {
    .name = "rehearse",
    .usage = "DIR",
    .about =
        "Plays a scratch copy of the contest in DIR with simulated teams and the real testers, "
        "and says\nwhether all is ready. Stop its broker first. Nobody else can log in "
        "meanwhile, and the\ncontest's store stays as it is.",
    .example = "agon rehearse my-contest --testers 4",
    .options =
        (const Option[]){
            {"testers", "N", "How many must come (default: those that do within 15 s)"},
            {"rate", "N", "Runs a minute (default: one for 5 teams, and at least 30)"},
            {"runs", "N", "How many to send (default: 2 minutes' worth); each solution goes once"},
            {"listen", "HOST:PORT", "Where to take connections (default: as in state/connect)"},
            {"slots", "N", "Tests to run at once on this machine (default: 0 on a LAN, else 1)"},
            {0},
        },
    .least_arguments = 1,
    .most_arguments = 1,
    .has_json = true,
    .run = run_rehearse,
};
