#include "broker/history/feed_history.h"

#include "broker/history/history.h"
#include "shared/base/findings.h"
#include "shared/base/text_file.h"

#include <jansson.h>
#include <math.h>
#include <string.h>

/* ---- An ICPC event feed, played to its end. Each line creates, replaces or deletes objects: by an
 * `op` in feeds up to version 2020-03, and since then by an `id` and `data` that may be null. */

typedef struct {
    const char *path;
    Findings *findings;
    json_t *contest;     /* Or NULL. */
    json_t *collections; /* By type: its objects by id, in the order of their creation. */
} Feed;

/* Each reports at the line that last gave the object. */
#define feed_error(feed, object, ...) \
    findings_error((feed)->findings, (feed)->path, feed_line(object), __VA_ARGS__)
#define feed_warn(feed, object, ...) \
    findings_warn((feed)->findings, (feed)->path, feed_line(object), __VA_ARGS__)

#define LINE_PROPERTY " line"

static const char *const kept_types[] = {"judgement-types", "problems",    "groups",    "teams",
                                         "accounts",        "submissions", "judgements"};

/* Of an object that may be NULL. A property that is absent gives "", or false. */
static const char *feed_text(const json_t *object, const char *property)
{
    const char *text = json_string_value(json_object_get(object, property));
    return text ? text : "";
}

static bool feed_flag(const json_t *object, const char *property)
{
    return json_is_true(json_object_get(object, property));
}

static unsigned feed_line(const json_t *object)
{
    return (unsigned)json_integer_value(json_object_get(object, LINE_PROPERTY));
}

/* By id. */
static json_t *feed_all(const Feed *feed, const char *type)
{
    return json_object_get(feed->collections, type);
}

/* Or NULL. */
static json_t *feed_find(const Feed *feed, const char *type, const char *id)
{
    return json_object_get(feed_all(feed, type), id);
}

static void put(const Feed *feed, json_t *collection, json_t *object, unsigned line)
{
    json_object_set_new(object, LINE_PROPERTY, json_integer(line));
    if (*feed_text(object, "id"))
        json_object_set(collection, feed_text(object, "id"), object);
    else
        findings_error(feed->findings, feed->path, line, "this object has no id; give it a string");
}

static void change_collection(const Feed *feed, json_t *collection, const json_t *event,
                              unsigned line)
{
    json_t *data = json_object_get(event, "data");
    if (g_str_equal(feed_text(event, "op"), "delete")) {
        json_object_del(collection, feed_text(data, "id"));
    } else if (!data || json_is_null(data)) {
        json_object_del(collection, feed_text(event, "id"));
    } else if (json_is_array(data)) {
        json_object_clear(collection);
        for (size_t i = 0; i < json_array_size(data); i++)
            put(feed, collection, json_array_get(data, i), line);
    } else {
        put(feed, collection, data, line);
    }
}

static void play_event(Feed *feed, const json_t *event, unsigned line)
{
    const char *type = feed_text(event, "type");
    json_t *data = json_object_get(event, "data");
    if (!*type) {
        findings_error(feed->findings, feed->path, line,
                       "this is no event, as it has no type; give the contest's event feed");
    } else if (feed_all(feed, type)) {
        change_collection(feed, feed_all(feed, type), event, line);
    } else if ((g_str_equal(type, "contest") || g_str_equal(type, "contests")) &&
               json_is_object(data)) {
        json_object_set_new(data, LINE_PROPERTY, json_integer(line));
        json_decref(feed->contest);
        feed->contest = json_incref(data);
    }
}

static void play_line(Feed *feed, const char *text, unsigned line)
{
    json_error_t mistake;
    json_t *event = json_loads(text, JSON_ALLOW_NUL, &mistake);
    if (event)
        play_event(feed, event, line);
    else
        findings_error(feed->findings, feed->path, line,
                       "%s; an event feed has one whole JSON object on each line", mistake.text);
    json_decref(event);
}

/* Keeps only the types that standings depend on. Cuts the text into lines. */
static Feed *feed_play(char *text, const char *path, Findings *findings)
{
    Feed *feed = g_new(Feed, 1);
    *feed = (Feed){.path = path, .findings = findings, .collections = json_object()};
    for (size_t i = 0; i < G_N_ELEMENTS(kept_types); i++)
        json_object_set_new(feed->collections, kept_types[i], json_object());
    for (unsigned line = 1; text && *text && !history_has_many_mistakes(findings); line++) {
        char *event = g_strstrip(text_take_line(&text));
        if (*event) /* An empty line keeps a live feed's connection open. */
            play_line(feed, event, line);
    }
    return feed;
}

static void feed_free(Feed *feed)
{
    json_decref(feed->contest);
    json_decref(feed->collections);
    g_free(feed);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Feed, feed_free)

/* ---- The history that a feed tells. */

#define MAX_PENALTY_MIN (24 * 60)
#define MAX_POINTS 1e9

typedef struct {
    History *history;
    const Feed *feed;
    bool has_roster;
    GHashTable *teams;      /* A position plus 1, by the feed's id. */
    GHashTable *usernames;  /* By the team's id. */
    GHashTable *judgements; /* The one that counts, by the submission's id. */
} FeedReader;

static bool is_given(const FeedReader *reader, const char *key)
{
    return g_hash_table_contains(reader->history->given_keys, key);
}

/* Leaves *out_ms as it is when the property is absent. */
static void read_time(const Feed *feed, const json_t *object, const char *property, int64_t *out_ms)
{
    const char *text = feed_text(object, property);
    if (*text && !history_parse_time(text, out_ms))
        feed_error(feed, object, "%s is \"%s\"; write it like 1:02:03.456", property, text);
}

static bool read_points(const Feed *feed, const json_t *object, const char *property, Score *out)
{
    const json_t *number = json_object_get(object, property);
    if (fabs(json_number_value(number)) > MAX_POINTS)
        feed_error(feed, object, "%s is more than %.0f points", property, MAX_POINTS);
    else
        *out = llround(json_number_value(number) * SCORE_PER_POINT);
    return json_is_number(number);
}

/* Minutes up to version 2023-06, and a time since. */
static void read_penalty(const Feed *feed, int64_t *penalty_min)
{
    const json_t *minutes = json_object_get(feed->contest, "penalty_time");
    int64_t penalty_ms = *penalty_min * MS_PER_MIN;
    read_time(feed, feed->contest, "penalty_time", &penalty_ms);
    *penalty_min = json_is_integer(minutes) ? json_integer_value(minutes) : penalty_ms / MS_PER_MIN;
    if (*penalty_min < 0 || *penalty_min > MAX_PENALTY_MIN || penalty_ms % MS_PER_MIN ||
        json_is_real(minutes))
        feed_error(feed, feed->contest, "penalty_time must be whole minutes, up to a day");
}

static void read_settings(const FeedReader *reader)
{
    const Feed *feed = reader->feed;
    Settings *settings = reader->history->settings;
    if (!is_given(reader, "duration"))
        read_time(feed, feed->contest, "duration", &settings->duration_ms);
    if (!settings->freeze_duration_ms)
        read_time(feed, feed->contest, "scoreboard_freeze_duration", &settings->freeze_duration_ms);
    if (!is_given(reader, "penalty_time"))
        read_penalty(feed, &settings->penalty_min);
    if (!is_given(reader, "compile_error_penalty"))
        settings->has_compile_error_penalty =
            feed_flag(feed_find(feed, "judgement-types", "CE"), "penalty");
    if (!is_given(reader, "scoring") && !is_given(reader, "scoreboard_type") &&
        g_str_equal(feed_text(feed->contest, "scoreboard_type"), "score"))
        settings->scoring = SCORING_IOI;
}

static const char *first_text(const json_t *object, const char *property, const char *fallback)
{
    return *feed_text(object, property) ? feed_text(object, property) : fallback;
}

static int compare_ordinals(const void *first, const void *second)
{
    json_int_t a = json_integer_value(json_object_get(*(json_t *const *)first, "ordinal"));
    json_int_t b = json_integer_value(json_object_get(*(json_t *const *)second, "ordinal"));
    return (a > b) - (a < b);
}

static GPtrArray *list_all(const Feed *feed, const char *type)
{
    GPtrArray *objects = g_ptr_array_new();
    json_t *all = feed_all(feed, type);
    for (void *at = json_object_iter(all); at; at = json_object_iter_next(all, at))
        g_ptr_array_add(objects, json_object_iter_value(at));
    return objects;
}

/* By its id, or else by the label that the feed gives it. */
static int find_problem(const FeedReader *reader, const char *id)
{
    const GPtrArray *problems = reader->history->problems;
    for (guint i = 0; i < problems->len; i++)
        if (g_str_equal(((const Problem *)problems->pdata[i])->id, id))
            return (int)i;
    return history_find_problem(reader->history,
                                first_text(feed_find(reader->feed, "problems", id), "label", id));
}

static void read_problems(const FeedReader *reader)
{
    History *history = reader->history;
    bool has_list = history->problems->len > 0;
    g_autoptr(GPtrArray) problems = list_all(reader->feed, "problems");
    g_ptr_array_sort(problems, compare_ordinals);
    for (guint i = 0; i < problems->len; i++) {
        const char *id = feed_text(problems->pdata[i], "id");
        if (!has_list)
            history_add_problem(history, id, first_text(problems->pdata[i], "label", id));
        int index = find_problem(reader, id);
        Score full_score = 0;
        if (index >= 0 && read_points(reader->feed, problems->pdata[i], "max_score", &full_score))
            problem_score_by_tests(history->problems->pdata[index], full_score);
    }
}

/* Its group is the first that is not hidden. A team with only hidden ones is hidden too. */
static Account *describe_team(const Feed *feed, const json_t *team)
{
    const char *id = feed_text(team, "id");
    Account *account =
        account_new(id, first_text(team, "display_name", first_text(team, "name", id)), ROLE_TEAM);
    const json_t *group_ids = json_object_get(team, "group_ids");
    const char *main_id = feed_text(feed->contest, "main_scoreboard_group_id");
    bool is_on_main_board = !*main_id;
    for (size_t i = 0; i < json_array_size(group_ids); i++) {
        const char *group_id = json_string_value(json_array_get(group_ids, i));
        const json_t *group = feed_find(feed, "groups", group_id);
        is_on_main_board |= g_strcmp0(group_id, main_id) == 0;
        if (group_id && !*account->group && !feed_flag(group, "hidden")) {
            g_free(account->group);
            account->group = g_strdup(first_text(group, "name", group_id));
        }
    }
    account->is_ranked = is_on_main_board && !feed_flag(team, "hidden") &&
                         (*account->group || json_array_size(group_ids) == 0);
    return account;
}

/* By its account's name, its id, or the login that a contest package gives that id: team-007. */
static int find_in_roster(const FeedReader *reader, const char *id)
{
    g_autofree char *numbered = g_strconcat("team-", &"000"[MIN(strlen(id), 3)], id, NULL);
    const char *logins[] = {g_hash_table_lookup(reader->usernames, id), id, numbered};
    int team = -1;
    for (size_t i = 0; team < 0 && i < G_N_ELEMENTS(logins); i++)
        team = logins[i] ? history_find_team(reader->history, logins[i]) : -1;
    return team;
}

/* Its position, or -1. A team that the roster lacks is added, unranked. */
static int take_team(const FeedReader *reader, const char *id)
{
    int index = GPOINTER_TO_INT(g_hash_table_lookup(reader->teams, id)) - 1;
    if (index < 0 && reader->has_roster)
        index = find_in_roster(reader, id);
    const json_t *team = feed_find(reader->feed, "teams", id);
    if (index < 0 && team) {
        Account *account = describe_team(reader->feed, team);
        if (reader->has_roster && account->is_ranked)
            feed_warn(reader->feed, team, "the team %s is not in the roster, so it is unranked",
                      id);
        account->is_ranked &= !reader->has_roster;
        index = (int)history_add_team(reader->history, account);
    }
    g_hash_table_insert(reader->teams, (void *)id, GINT_TO_POINTER(index + 1));
    return index;
}

static void read_teams(const FeedReader *reader)
{
    g_autoptr(GPtrArray) accounts = list_all(reader->feed, "accounts");
    for (guint i = 0; i < accounts->len; i++)
        g_hash_table_insert(reader->usernames, (void *)feed_text(accounts->pdata[i], "team_id"),
                            (void *)feed_text(accounts->pdata[i], "username"));
    g_autoptr(GPtrArray) teams = list_all(reader->feed, "teams");
    for (guint i = 0; !reader->has_roster && i < teams->len; i++)
        take_team(reader, feed_text(teams->pdata[i], "id"));
}

static const char *verdict_id(const json_t *judgement)
{
    return first_text(judgement, "judgement_type_id",
                      feed_text(judgement, "simplified_judgement_type_id"));
}

/* The newest that has ended and has not been set aside; older feeds do not mark the current one. */
static void choose_judgements(const FeedReader *reader)
{
    g_autoptr(GPtrArray) judgements = list_all(reader->feed, "judgements");
    for (guint i = 0; i < judgements->len; i++) {
        json_t *judgement = judgements->pdata[i];
        if (*verdict_id(judgement) && !json_is_false(json_object_get(judgement, "current")) &&
            !json_is_false(json_object_get(judgement, "valid")))
            g_hash_table_insert(reader->judgements, (void *)feed_text(judgement, "submission_id"),
                                judgement);
    }
}

/* False for a rejection that costs nothing, which is as if the run had not been sent. */
static bool read_verdict(const FeedReader *reader, const json_t *judgement, Attempt *attempt)
{
    const char *id = verdict_id(judgement);
    const json_t *type = feed_find(reader->feed, "judgement-types", id);
    Verdict known = verdict_parse(id);
    if (!type && known == VERDICT_NONE)
        feed_error(reader->feed, judgement, "the feed has no judgement type %s; add it", id);
    attempt->has_score = read_points(reader->feed, judgement, "score", &attempt->score);
    /* In Agon's own feeds the score has had the penalty taken off. */
    if (reader->history->settings->scoring == SCORING_KIROV &&
        json_object_get(judgement, "own_score"))
        read_points(reader->feed, judgement, "own_score", &attempt->score);
    attempt->verdict = feed_flag(type, "solved") ? VERDICT_AC : known ? known : VERDICT_WA;
    bool is_free = json_is_false(json_object_get(type, "penalty")) &&
                   reader->history->settings->scoring == SCORING_ICPC;
    return !is_free || attempt->verdict == VERDICT_AC || known == VERDICT_CE || known == VERDICT_JE;
}

static void read_submission(const FeedReader *reader, const json_t *submission)
{
    const Feed *feed = reader->feed;
    const char *team_id = feed_text(submission, "team_id");
    const char *problem_id = feed_text(submission, "problem_id");
    PastRun run = {0};
    if (!*feed_text(submission, "contest_time"))
        feed_error(feed, submission, "this submission has no contest_time; add it");
    read_time(feed, submission, "contest_time", &run.attempt.contest_ms);
    if (!*team_id || run.attempt.contest_ms < 0)
        return;
    int team = take_team(reader, team_id);
    int problem = find_problem(reader, problem_id);
    if (team < 0 || problem < 0) {
        feed_error(feed, submission, "there is no %s \"%s\"; add it to the contest's folder",
                   team < 0 ? "team" : "problem", team < 0 ? team_id : problem_id);
        return;
    }
    run.team = team;
    run.problem = problem;
    const json_t *judgement = g_hash_table_lookup(reader->judgements, feed_text(submission, "id"));
    if (!judgement || read_verdict(reader, judgement, &run.attempt))
        history_add_run(reader->history, run);
}

void feed_history_read(History *history, char *text, const char *path, Findings *findings)
{
    g_autoptr(Feed) feed = feed_play(text, path, findings);
    if (findings->error_count > 0)
        return;
    g_autoptr(GHashTable) teams = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) usernames = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) judgements = g_hash_table_new(g_str_hash, g_str_equal);
    const FeedReader reader = {history, feed,      history->accounts->len > 0,
                               teams,   usernames, judgements};
    read_settings(&reader);
    read_problems(&reader);
    read_teams(&reader);
    choose_judgements(&reader);
    g_autoptr(GPtrArray) submissions = list_all(feed, "submissions");
    for (guint i = 0; i < submissions->len && !history_has_many_mistakes(findings); i++)
        read_submission(&reader, submissions->pdata[i]);
    if (findings->error_count == 0 && (!history->accounts->len || !history->problems->len))
        findings_error(findings, path, 0, "this has no %s; give the whole feed, from its start",
                       history->accounts->len ? "problems" : "teams");
}
