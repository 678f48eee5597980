/* What needs a person, for the jury. */
#include "broker/audience/audience.h"
#include "broker/ledger/outages.h"
#include "broker/ledger/suspects.h"
#include "broker/ledger/traffic.h"

#include <inttypes.h>

#define MAX_ALERTS 100
#define COMFORTABLE_ROOM_BYTES (512 * MIB)

typedef struct {
    const Audience *audience;
    const Ledger *ledger;
    Wire__Health *health;
} Survey;

/* Takes the key, and gives the alert to fill in. With no key, its text is its key. */
G_GNUC_PRINTF(3, 4)
static Wire__Alert *add_alert(const Survey *survey, char *key, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    Arena *arena = survey->audience->arena;
    Wire__Alert *alert = wire_new(arena, alert);
    alert->text = arena_text(arena, text);
    alert->key = key ? arena_text(arena, key) : alert->text;
    g_free(key);
    if (survey->health->n_alerts >= MAX_ALERTS)
        return alert;
    g_autoptr(Rows) dismissals = store_read(
        survey->ledger->store, "SELECT 1 FROM dismissals WHERE alert = ?", TEXT(alert->key));
    if (!rows_next(dismissals))
        wire_append(arena, survey->health, alerts, alert);
    return alert;
}

static void survey_disk(const Survey *survey)
{
    int64_t free_bytes = survey->ledger->free_bytes;
    if (!ledger_has_room(survey->ledger))
        add_alert(survey, NULL, "The broker's disk is full: runs are refused until you make room.");
    else if (free_bytes < COMFORTABLE_ROOM_BYTES)
        add_alert(survey, NULL, "The broker's disk has less than %s left. Make room.",
                  format_size(MIB << g_bit_storage(free_bytes / MIB)).text);
}

static void survey_set_aside(const Survey *survey)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, store_set_aside(survey->ledger->store));
    for (const char *work, *cause; g_hash_table_iter_next(&each, (void **)&work, (void **)&cause);)
        add_alert(survey, NULL,
                  "The store refuses %s: %s. That work is set aside until the broker is started "
                  "again. The rest goes on.",
                  work, cause);
}

static void survey_log(const Survey *survey)
{
    g_autoptr(Rows) rows = store_read_all(
        survey->ledger->store,
        "SELECT entry, action FROM alerts JOIN log ON log.id = entry ORDER BY entry DESC");
    while (survey->health->n_alerts < MAX_ALERTS && rows_next(rows))
        add_alert(survey, g_strdup_printf("log %u", rows_count(rows, 0)), "%s", rows_text(rows, 1));
}

static void survey_folder(const Survey *survey)
{
    const char *refusal = survey->ledger->contest_folder->refusal;
    if (refusal)
        add_alert(survey, NULL,
                  "The contest runs on its stored settings, not on the folder's: %s Then reload.",
                  refusal);
}

static void survey_guessers(const Survey *survey)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, survey->ledger->guessers);
    const Guesser *guesser = NULL;
    /* One that was dismissed comes back when the count has doubled. */
    for (const char *address; g_hash_table_iter_next(&each, (void **)&address, (void **)&guesser);)
        if (guesser_is_slowed(guesser))
            add_alert(survey,
                      g_strdup_printf("guesses %s %u", address, g_bit_storage(guesser->count)),
                      "%u wrong passwords have come from %s, which now gets one try a second.",
                      guesser->count, address);
}

static void survey_testers(const Survey *survey)
{
    const GPtrArray *testers = scheduler_testers(survey->audience->scheduler);
    for (guint i = 0; i < testers->len; i++) {
        const Tester *tester = testers->pdata[i];
        if (tester->is_online && tester->is_withdrawn)
            add_alert(survey, NULL, "Tester %s has withdrawn: %s", tester->member->account->login,
                      tester->last_fault);
    }
    uint32_t run = 0;
    const char *language = scheduler_missing_language(survey->audience->scheduler, &run);
    if (language)
        add_alert(survey, NULL, "Run %u waits for a tester that has %s.", run, language);
}

/* The ruling, so that dismissing one hold does not hide the next. */
static uint32_t latest_hold(const Ledger *ledger, const Problem *problem)
{
    uint32_t id = 0;
    for (guint i = 0; i < ledger->rulings->len; i++) {
        const Ruling *ruling = ledger->rulings->pdata[i];
        if (ruling->kind == RULING_HOLD_JUDGING && g_strcmp0(ruling->problem, problem->id) == 0)
            id = ruling->id;
    }
    return id;
}

static void survey_problems(const Survey *survey)
{
    const Ledger *ledger = survey->ledger;
    for (guint i = 0; i < ledger->problems->len; i++) {
        const char *label = ((const Problem *)ledger->problems->pdata[i])->label;
        if (ledger->problem_states[i].is_held)
            add_alert(survey,
                      g_strdup_printf("hold %u", latest_hold(ledger, ledger->problems->pdata[i])),
                      "Problem %s is held: its runs wait until judging is resumed.", label)
                ->problem = arena_text(survey->audience->arena, label);
    }
    g_autoptr(GArray) suspects = suspects_list(ledger);
    for (guint i = 0; i < suspects->len; i++) {
        Suspect suspect = g_array_index(suspects, Suspect, i);
        const Result *result = &suspect.run->result;
        const char *label = ((const Problem *)ledger->problems->pdata[suspect.run->problem])->label;
        Wire__Alert *alert =
            add_alert(survey, g_strdup_printf("test %" PRId64, result->failure_print),
                      "%u teams fail test %u of %s with the same output. Is its answer right?",
                      suspect.team_count, result->outcome.failed_test, label);
        alert->kind = WIRE__ALERT_KIND__SUSPECT_TEST;
        alert->problem = arena_text(survey->audience->arena, label);
        alert->test = result->outcome.failed_test;
        alert->run = suspect.run->id;
    }
}

static void survey_rooms(const Survey *survey)
{
    const Ledger *ledger = survey->ledger;
    for (guint i = 0; i < ledger->outages->len; i++) {
        const Outage *outage = ledger->outages->pdata[i];
        if (outage_is_made_good(ledger, outage))
            continue;
        int64_t length_ms = outage_length_ms(ledger, outage);
        Wire__Alert *alert = add_alert(survey, g_strdup_printf("outage %u", outage->id),
                                       outage->ended_unix_ms
                                           ? "Room %s was out for %s. Give it that much extra time?"
                                           : "Room %s has been out for %s.",
                                       outage->room, format_clock(length_ms).text);
        alert->kind = WIRE__ALERT_KIND__ROOM_OUTAGE;
        alert->room = arena_text(survey->audience->arena, outage->room);
        alert->outage_ms = length_ms;
        alert->is_over = outage->ended_unix_ms != 0;
    }
}

static void survey_addresses(const Survey *survey)
{
    const Ledger *ledger = survey->ledger;
    for (guint i = 0; i < ledger->members->len; i++) {
        const Member *team = ledger->members->pdata[i];
        const GPtrArray *addresses = team->addresses;
        if (addresses->len < 2 || team->account->role != ROLE_TEAM)
            continue;
        Wire__Alert *alert =
            add_alert(survey, NULL,
                      ledger->settings->binds_seats ? "%s was refused at %s; its seat is %s."
                                                    : "%s has logged in from %s, after %s.",
                      team->account->login, (const char *)addresses->pdata[addresses->len - 1],
                      (const char *)addresses->pdata[0]);
        alert->kind = WIRE__ALERT_KIND__SECOND_ADDRESS;
        alert->team = arena_text(survey->audience->arena, team->account->login);
    }
}

void audience_add_alerts(const Audience *audience, Wire__Health *health)
{
    const Survey survey = {audience, audience->ledger, health};
    survey_disk(&survey);
    survey_set_aside(&survey);
    survey_folder(&survey);
    survey_testers(&survey);
    survey_rooms(&survey);
    survey_problems(&survey);
    survey_log(&survey);
    survey_guessers(&survey);
    survey_addresses(&survey);
}
