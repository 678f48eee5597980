#include "broker/children/local_tester.h"
#include "broker/commands/commands.h"
#include "broker/export/publisher.h"
#include "broker/ledger/takeover.h"
#include "broker/ledger/timekeeping.h"
#include "broker/net/server.h"
#include "broker/standby/promotion.h"
#include "broker/store/reserve.h"
#include "shared/base/child.h"
#include "shared/base/error.h"
#include "shared/base/print.h"
#include "shared/wire/connect_file.h"
#include "shared/wire/message.h"

#define USUAL_PORT "7450"
#define DEFAULT_LISTEN "127.0.0.1:" USUAL_PORT
#define PROMOTED_LISTEN "0.0.0.0:" USUAL_PORT
/* A free port, which no connect file leads to. */
#define TRIAL_LISTEN "127.0.0.1:0"

static void print_clock(const Ledger *ledger)
{
    const Clock *clock = ledger->terms->clock;
    int64_t now_unix_ms = ledger->now_unix_ms;
    print_note("  Time here     %s", format_local_time(now_unix_ms).text);
    if (clock->start_unix_ms == CLOCK_NEVER) {
        print_note("  Start         when the jury says: `agon jury`, or `agon jury start`");
        return;
    }
    int64_t contest_ms = clock_contest_ms(clock, now_unix_ms);
    print_note("  Start         %s, %s %s (%s)", format_local_time(clock->start_unix_ms).text,
               format_clock(ABS(contest_ms)).text, contest_ms < 0 ? "from now" : "ago",
               phase_words(timekeeping_phase(ledger)));
    int64_t written_unix_ms = ledger->settings->start_unix_ms;
    if (written_unix_ms && written_unix_ms != clock->start_unix_ms)
        print_note("                That start is on record, so start_time is not used. Removing\n"
                   "                state/contest.db* begins afresh, and drops every run.");
    else if (!clock->is_start_recorded && contest_ms >= 0)
        print_note(
            "                Teams can read the problems now. If it is too early, stop this,\n"
            "                and mend start_time or this machine's clock.");
}

static void print_greeting(const Invocation *invocation, const Ledger *ledger,
                           char *const *addresses)
{
    print_note("%s", ledger->settings->name);
    print_clock(ledger);
    print_note("  Connect file  %s", ledger->contest_folder->connect_path);
    print_note("  Passwords     %s", ledger->contest_folder->passwords_path);
    if (g_str_has_prefix(addresses[0], "127.") && !invocation_has(invocation, "trial"))
        print_note("  Only this machine can connect. For a LAN, add --listen 0.0.0.0:7450");
    if (takeover_replaced_by_epoch(ledger))
        print_note("warning: " TAKEOVER_ALERT);
    g_autofree char *list = g_strjoinv(" ", (char **)addresses);
    print_result("ready on %s", list);
}

static bool check_standby_addresses(const Invocation *invocation, GError **error)
{
    g_autoptr(GPtrArray) standbys = invocation_values(invocation, "standby");
    for (guint i = 0; i < standbys->len; i++)
        if (!g_regex_match_simple("^[^\\s,;]+:[0-9]{1,5}\\z", standbys->pdata[i], 0, 0))
            return error_set(error, ERROR_INPUT,
                             "--standby takes HOST:PORT, such as 10.0.0.2:7450, and not \"%s\"",
                             (const char *)standbys->pdata[i]);
    return true;
}

/* The standbys come straight after the first address, since each dead one costs a client seconds.
 */
static bool save_connect_file(const Invocation *invocation, const ContestFolder *contest_folder,
                              char **own, GError **error)
{
    g_autoptr(GPtrArray) addresses = invocation_values(invocation, "standby");
    g_ptr_array_insert(addresses, 0, own[0]);
    for (size_t i = 1; own[i]; i++)
        g_ptr_array_add(addresses, own[i]);
    g_ptr_array_add(addresses, NULL);
    ConnectFile connect = {(GStrv)addresses->pdata, contest_folder->keys.public};
    return connect_file_save(&connect, contest_folder->connect_path, error);
}

static bool serve(const Invocation *invocation, const char *path, const char *default_listen,
                  GError **error)
{
    const char *listen = invocation_option(invocation, "listen");
    uint32_t slot_count = 1;
    if (!invocation_count(invocation, "slots", 0, WIRE_MAX_SLOTS, &slot_count, error))
        return false;
    print_in_background();
    g_autoptr(Reserve) reserve = reserve_new(path);
    g_autoptr(ContestFolder) contest_folder = contest_folder_open(path, error);
    g_autoptr(Server) server =
        contest_folder ? server_start(contest_folder, listen ? listen : default_listen, error)
                       : NULL;
    if (!server)
        return false;
    const char *scoreboard = invocation_option(invocation, "scoreboard");
    const char *metrics = invocation_option(invocation, "metrics");
    g_autoptr(Publisher) publisher =
        scoreboard || metrics ? publisher_start(server, scoreboard, metrics, error) : NULL;
    if ((scoreboard || metrics) && !publisher)
        return false;
    const bool *is_told_to_stop = stop_signals_catch();
    g_auto(GStrv) addresses = server_addresses(server);
    if (!save_connect_file(invocation, contest_folder, addresses, error))
        return false;
    reserve_start(reserve);
    g_autoptr(LocalTester) tester =
        slot_count ? local_tester_start(contest_folder, slot_count, error) : NULL;
    if (slot_count && !tester)
        return false;

    print_greeting(invocation, server_ledger(server), addresses);
    while (!*is_told_to_stop && !server_failure(server))
        g_main_context_iteration(NULL, true);
    if (server_failure(server))
        g_propagate_error(error, g_error_copy(server_failure(server)));
    return !server_failure(server);
}

static bool run_serve(Invocation *invocation, GError **error)
{
    return check_standby_addresses(invocation, error) &&
           serve(invocation, invocation->arguments[0], DEFAULT_LISTEN, error);
}

static bool serve_trial(const Invocation *invocation, GError **error)
{
    const char *listen = invocation_option(invocation, "listen");
    if (listen && g_str_has_suffix(listen, ":" USUAL_PORT))
        return error_set(error, ERROR_INPUT,
                         "teams look for the contest on port " USUAL_PORT
                         ", and would send their runs to the trial; give it another port");
    g_autoptr(TemporaryFolder) trial = promotion_make_trial(invocation->arguments[0], error);
    if (!trial)
        return false;
    print_note("This is a trial of %s, in a scratch copy. Nothing that is done in it counts.\n"
               "To look at it: AGON_CONNECT=%s/state/connect agon jury",
               invocation->arguments[0], trial);
    return serve(invocation, trial, TRIAL_LISTEN, error);
}

static bool run_promote(Invocation *invocation, GError **error)
{
    const char *path = invocation->arguments[0];
    if (!check_standby_addresses(invocation, error))
        return false;
    if (invocation_has(invocation, "trial"))
        return serve_trial(invocation, error);
    return promotion_make(path, error) && serve(invocation, path, PROMOTED_LISTEN, error);
}

#define SERVING_OPTIONS(default_listen, ...)                                                     \
    (const Option[])                                                                             \
    {                                                                                            \
        {"listen", "HOST:PORT", "Where to take connections (default: " default_listen ")"},      \
            {"slots", "N", "Tests to run at once on this machine (default: 1; 0 for none)"},     \
            {"standby", "HOST:PORT", "Where a standby would listen, for the connect file"},      \
            {"scoreboard", "DIR", "Keep the public standings in DIR/index.html"},                \
            {"metrics", "FILE", "Keep Prometheus metrics of the queue and the testers in FILE"}, \
            __VA_ARGS__,                                                                         \
    }

const Command serve_command = {
    .name = "serve",
    .usage = "DIR",
    .about = "Runs the contest in DIR until it is stopped. DIR/state/ gets the store, the "
             "passwords and\nthe connect file. Started again, it goes on where it was.",
    .example = "agon serve my-contest --listen 0.0.0.0:7450",
    .options = SERVING_OPTIONS(DEFAULT_LISTEN, {0}),
    .least_arguments = 1,
    .most_arguments = 1,
    .run = run_serve,
};

const Command promote_command = {
    .name = "promote",
    .usage = "DIR",
    .about = "Serves the copy that `agon standby` or `agon backup` made in DIR, in place of a "
             "broker that\nhas died. Unplug that machine first. Consoles and testers follow by "
             "themselves, and\nhand in the runs that the copy has missed. The old broker stops "
             "once it hears of this one,\nso to test a copy, add --trial.",
    .example = "agon promote my-contest",
    .options = SERVING_OPTIONS(
        PROMOTED_LISTEN, {"trial", NULL, "Only try the copy, on a free port; it stays as it is"},
        {0}),
    .least_arguments = 1,
    .most_arguments = 1,
    .run = run_promote,
};
