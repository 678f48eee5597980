/* Every request, as every role, in every phase: each secret reaches those who may know it, and
 * nobody else. */
#include "tests/support/calls.h"

#include <string.h>

#define PROBLEM_NAME "canary-name"
#define STATEMENT "canary-statement"
#define TEST_INPUT "canary-input"
#define SOURCE "canary-source"
#define SAVED "canary-saved"
#define QUESTION "canary-question"
#define HELP "canary-help"
#define REASON "canary-reason"
#define PASSWORD "canary-password"

#define ECHO "# " SOURCE "\nt = input()\nprint(sum(map(int, t.split())) if ' ' in t else t)\n"
#define RIGHT "t = input()\nprint(sum(map(int, t.split())) if ' ' in t else 0)\n"

#define TEAMS ROLE_BIT(ROLE_TEAM)
#define TESTERS ROLE_BIT(ROLE_TESTER)
#define STANDBYS ROLE_BIT(ROLE_STANDBY)
#define ONLOOKERS (ROLE_BIT(ROLE_SPECTATOR) | ROLE_BIT(ROLE_VOLUNTEER))

/* team02 owns whatever is a team's, and team01 asks. */
static const struct {
    const char *canary;
    Phase exists_from;
    RoleSet readers;
    Phase opens_in;
    RoleSet later_readers;
} secrets[] = {
    {PROBLEM_NAME, PHASE_BEFORE, ROLES_JURY, PHASE_RUNNING, TEAMS | ONLOOKERS | STANDBYS},
    {STATEMENT, PHASE_BEFORE, ROLES_JURY, PHASE_RUNNING, TEAMS},
    {TEST_INPUT, PHASE_BEFORE, ROLES_JURY | TESTERS | STANDBYS, PHASE_ANALYSIS, TEAMS},
    {SOURCE, PHASE_RUNNING, ROLES_JURY | TESTERS, 0, 0},
    {SAVED, PHASE_BEFORE, ROLES_JURY | TESTERS, 0, 0},
    {QUESTION, PHASE_BEFORE, ROLES_JURY, 0, 0},
    {HELP, PHASE_BEFORE, ROLES_STAFF, 0, 0},
    {REASON, PHASE_RUNNING, ROLES_JURY, 0, 0},
    {PASSWORD, PHASE_BEFORE, 0, 0, 0},
};

static const char *const allowed[ROLE_COUNT] = {
    [ROLE_TEAM] = " get_statement submit get_run ask try_run save get_shelf call_for_help print ",
    [ROLE_JUDGE] = " get_statement submit get_run try_run save get_shelf handle_task rule answer "
                   "start_rejudge get_rejudge decide_rejudge explain reload preview claim review "
                   "rerun get_problem_report dismiss_alert preview_reload ",
    [ROLE_ADMIN] = " add_account reset_password ", /* And all that a judge may. */
    [ROLE_TESTER] = " offer pull get_problem report ",
    [ROLE_VOLUNTEER] = " handle_task ",
    /* It may copy every secret, but the only file that it asks for here is a test. */
    [ROLE_STANDBY] = " get_baseline fetch_copy follow ",
};

static bool is_listed(const char *list, const char *name)
{
    g_autofree char *word = g_strdup_printf(" %s ", name);
    return list && strstr(list, word);
}

static bool is_allowed(Role role, const char *name)
{
    return is_listed(" hello ping look fetch ", name) || is_listed(allowed[role], name) ||
           (role == ROLE_ADMIN && is_listed(allowed[ROLE_JUDGE], name));
}

/* Points the body at the secrets, by the names of its fields. Its texts and lists stay empty, so a
 * request that would change something is refused. */
static void aim(Arena *arena, ProtobufCMessage *body, const char *digest)
{
    for (unsigned i = 0; i < body->descriptor->n_fields; i++) {
        const ProtobufCFieldDescriptor *field = &body->descriptor->fields[i];
        void *place = G_STRUCT_MEMBER_P(body, field->offset);
        const char *text = is_listed(" problem name ", field->name) ? "A"
                           : is_listed(" team ", field->name)       ? "team02"
                           : is_listed(" digest ", field->name)     ? digest
                                                                    : "";
        if (field->label == PROTOBUF_C_LABEL_REPEATED)
            continue;
        if (field->type == PROTOBUF_C_TYPE_STRING)
            *(char **)place = arena_text(arena, text);
        else if (field->type == PROTOBUF_C_TYPE_BOOL)
            *(protobuf_c_boolean *)place = !is_listed(" keeps_watching as_public ", field->name);
        else if (field->type == PROTOBUF_C_TYPE_UINT32)
            *(uint32_t *)place = is_listed(" kind ", field->name)    ? RULING_IGNORE
                                 : is_listed(" times ", field->name) ? 0
                                                                     : 1;
    }
}

static void ask(Client *client, const ProtobufCFieldDescriptor *kind, const char *digest,
                GString *heard)
{
    Role role = link_welcome(client->link)->role;
    Wire__Request *request = wire_request(client->arena, kind->id);
    aim(client->arena, G_STRUCT_MEMBER(void *, request, kind->offset), digest);
    /* It waits for work, and its reply is about no person. */
    if (is_allowed(role, kind->name) && is_listed(" pull ", kind->name))
        return;
    g_autoptr(GError) error = NULL;
    g_autoptr(Wire__Reply) reply = link_call(client->link, request, &error);
    if ((error && strstr(error->message, "may not do that")) == is_allowed(role, kind->name))
        fail_msg("%s, for a %s: %s", kind->name, role_names[role], error ? error->message : "done");
    g_autoptr(GBytes) packed =
        error ? g_bytes_new(error->message, strlen(error->message)) : wire_pack(reply);
    g_string_append_len(heard, g_bytes_get_data(packed, NULL), (gssize)g_bytes_get_size(packed));
}

static GString *ask_everything(Client *client)
{
    static const char *const files[] = {TEST_INPUT "\n", ECHO, SAVED};
    GString *heard = g_string_new(NULL);
    for (unsigned i = 0; i < wire__request__descriptor.n_fields; i++) {
        const ProtobufCFieldDescriptor *kind = &wire__request__descriptor.fields[i];
        size_t count = g_str_equal(kind->name, "fetch") ? G_N_ELEMENTS(files) : 1;
        for (size_t j = 0; (kind->flags & PROTOBUF_C_FIELD_FLAG_ONEOF) && j < count; j++)
            ask(client, kind, digest_of(files[j], strlen(files[j])).hex, heard);
    }
    return heard;
}

/* team02 solves the problem during the freeze. */
static bool knows_of_solve(Client *client)
{
    const Wire__Update *seen = call_look(client);
    bool knows = false;
    for (size_t i = 0; i < seen->n_rows; i++)
        knows |= seen->rows[i]->solved > 0;
    for (size_t i = 0; i < seen->n_tasks; i++)
        knows |= seen->tasks[i]->kind == WIRE__TASK_KIND__BALLOON;
    return knows;
}

static void check_role(Client *client, Phase phase)
{
    Role role = link_welcome(client->link)->role;
    g_autoptr(GString) heard = ask_everything(client);
    for (size_t i = 0; i < G_N_ELEMENTS(secrets); i++) {
        RoleSet readers =
            secrets[i].readers | (phase >= secrets[i].opens_in ? secrets[i].later_readers : 0);
        bool is_due = phase >= secrets[i].exists_from && (readers & ROLE_BIT(role));
        bool is_told = memmem(heard->str, heard->len, secrets[i].canary, strlen(secrets[i].canary));
        if (is_told != is_due)
            fail_msg("%s: a %s is %s %s", phase_words(phase), role_names[role],
                     is_told ? "told" : "not told", secrets[i].canary);
    }
    assert_int_equal(knows_of_solve(client),
                     role != ROLE_TESTER &&
                         phase >= (role_is_jury(role) ? PHASE_FROZEN : PHASE_THAWED));
}

static void check_phase(Rig *rig, Phase phase)
{
    static const char *const logins[] = {"team01", "judge1", "admin",  "idle",
                                         "screen", "runner", "standby"};
    Client *admin = rig_connect(rig, "admin");
    await_look(admin, seen->contest->phase == phase);
    for (size_t i = 0; i < G_N_ELEMENTS(logins); i++)
        check_role(rig_connect(rig, logins[i]), phase);
}

static void plant_secrets(Rig *rig)
{
    rig_write(rig, "problems.yaml", "- {id: sum, label: A, name: " PROBLEM_NAME "}\n");
    rig_write(rig, "problems/sum/statement.md", STATEMENT);
    rig_write(rig, "problems/sum/tests/zz.in", TEST_INPUT "\n");
    rig_write(rig, "problems/sum/tests/zz.ans", "0\n");
    rig_write(rig, "teams.csv",
              "login,name,role,password\nteam01,One,,\nteam02,Two,," PASSWORD "\njudge1,J,judge,\n"
              "idle,T,tester,\nscreen,S,spectator,\nrunner,V,volunteer,\n");
    rig_serve(rig);
    rig_add_tester(rig, NULL, 1);
    Client *owner = rig_connect(rig, "team02");
    Wire__Request *save = REQUEST(owner, SAVE);
    wire_append(owner->arena, save->save, sources, call_source(owner, "work.txt", SAVED));
    call(owner, save);
    call(owner, action_ask(owner->arena, NULL, QUESTION));
    call(owner, action_call_for_help(owner->arena, HELP));
    assert_status(agon(rig, "admin", "jury", "answer", "1", "Yes."), 0);
}

static void end_soon(Rig *rig)
{
    Client *admin = rig_connect(rig, "admin");
    Wire__Request *shorten = action_rule(admin->arena, RULING_EXTEND, NULL);
    call(admin, action_rule(admin->arena, RULING_PAUSE, NULL));
    const Wire__Contest *contest = call_look(admin)->contest;
    shorten->rule->amount = contest->now_contest_ms + 100 - contest->duration_ms;
    call(admin, shorten);
    call(admin, action_rule(admin->arena, RULING_RESUME, NULL));
}

static void each_secret_reaches_exactly_those_who_may_know_it(void **state)
{
    Rig *rig = *state;
    plant_secrets(rig);
    check_phase(rig, PHASE_BEFORE);

    assert_status(agon(rig, "admin", "jury", "start", "--reason", REASON), 0);
    assert_string_equal(rig_judge(rig, "team02", ECHO), "WA");
    check_phase(rig, PHASE_RUNNING);

    assert_status(agon(rig, "admin", "jury", "freeze"), 0);
    assert_string_equal(rig_judge(rig, "team02", RIGHT), "AC");
    check_phase(rig, PHASE_FROZEN);

    end_soon(rig);
    check_phase(rig, PHASE_ENDED);
    assert_status(agon(rig, "admin", "jury", "thaw"), 0);
    check_phase(rig, PHASE_THAWED);
    assert_status(agon(rig, "admin", "jury", "finalize"), 0);
    check_phase(rig, PHASE_FINALIZED);
    assert_status(agon(rig, "admin", "jury", "analysis"), 0);
    check_phase(rig, PHASE_ANALYSIS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        rig_test(each_secret_reaches_exactly_those_who_may_know_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
