#include "shared/contest/roster.h"
#include "tests/support/reading.h"

#define TWO_TEAMS "007|Ёж \"Йо\", Ltd|team|Lab 1\nb|=A1|team|\n"

typedef void Describe(GString *text, const Account *account);

static void with_room(GString *text, const Account *account)
{
    g_string_append(text, account->room);
}

static void with_the_rest(GString *text, const Account *account)
{
    g_string_append_printf(text, "%s|%s|%s|%s|%s", account->organization, account->group,
                           account->seat, account->password, account->is_ranked ? "ranked" : "");
}

static void assert_accounts(const GPtrArray *accounts, Describe *describe, const char *expected)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < accounts->len; i++) {
        const Account *account = accounts->pdata[i];
        g_string_append_printf(text, "%s|%s|%s|", account->login, account->name,
                               role_names[account->role]);
        describe(text, account);
        g_string_append_c(text, '\n');
    }
    assert_string_equal(text->str, expected);
}

static void assert_roster(const char *folder, Describe *describe, const char *expected,
                          const char *warning)
{
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(GPtrArray) accounts = roster_load_folder(folder, "UTF-8", findings);
    if (warning)
        assert_found(findings, warning);
    else
        assert_nothing_found(findings);
    assert_accounts(accounts, describe, expected);
}

static void assert_refused(const char *folder, const char *message)
{
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(GPtrArray) accounts = roster_load_folder(folder, "UTF-8", findings);
    assert_found(findings, message);
    assert_int_not_equal(findings->error_count, 0);
    assert_int_equal(accounts->len, 0);
}

static void a_table_is_the_same_however_it_was_saved(void **state)
{
    static const char *const forms[] = {
        "login,name,room\n007,\"Ёж \"\"Йо\"\", Ltd\",Lab 1\nb,=A1,\n",
        "\ufeffsep=;\r\nlogin;name;room\r\n007;Ёж \"Йо\", Ltd;Lab 1\r\nb;=A1",
        "Room\t NAME \tLogin\rLab\u00a01\tЁж \"Йо\",  Ltd\t 007\u00a0\r\t=A1\tb\r",
        (",\"Teams; by name, login\"\n,,\n,login,name,room\n,007,\"Ёж \"\"Йо\"\",\nLtd\",Lab 1\n\n"
         ",login,name,room\n,b,=A1,,,\n,,,\n"),
    };
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        assert_roster(folder_with("teams.csv", forms[i]), with_room, TWO_TEAMS, NULL);
    assert_roster(folder_with("Teams.tsv", forms[2]), with_room, TWO_TEAMS, NULL);
}

static void optional_columns_reach_the_account_and_only_teams_are_ranked(void **state)
{
    assert_roster(folder_with("teams.csv",
                              "login,name,organization,group,seat,password,role,ranked\n"
                              "a,A,North,U18,4,two  words,,\nb,B,,,,,Team,no\n"
                              "c,C,,,,,judge,yes\n"),
                  with_the_rest,
                  "a|A|team|North|U18|4|two  words|ranked\nb|B|team|||||\nc|C|judge|||||\n", NULL);
}

static void what_is_left_out_of_a_table_gets_a_warning(void **state)
{
    assert_roster(folder_with("teams.csv", "login,name,pasword\na,A,x\n"), with_room, "a|A|team|\n",
                  "did you mean password?");
    assert_roster(folder_with("teams.csv", "login,name\na,A\nTotal,1\n"), with_room, "a|A|team|\n",
                  "teams.csv:3: this row is taken for a total");
    assert_roster(folder_with("teams.csv", "login,name\n"), with_room, "", "the roster is empty");
    assert_roster(folder_with("teams.csv", "login,name\na,A\n", "accounts.tsv", ""), with_room,
                  "a|A|team|\n", "accounts.tsv: this is not read");
}

static void a_mistake_imports_nothing_and_names_its_line(void **state)
{
    static const char *const cases[][2] = {
        {"login,name\nёж,\"A\nB\"\nb,B\nЁЖ,C\n", ":5: the login ЁЖ is already on line 2"},
        {"login,name\na,A\nb,B, Ltd\n", ":3: this row has 3 cells"},
        {"login,name\na,\"A\nb,B\n", ":2: a cell starts with a quote"},
        {"login,name\na,\"A\" team\nb,B\nc,\"C\"\n", ":2: a cell starts with a quote"},
        {"login,name\na,A\n,B\n", ":3: login is missing"},
        {"login,name\n=a,A\n", ":2: \"=a\" cannot be a login"},
        {"login,name\nAdmin,A\n", ":2: the login admin is kept"},
        {"login,name,role\na,A,boss\n", ":2: role is \"boss\"; write team, judge"},
        {"login,name,username\na,A,b\n", ":1: two columns give the login"},
        {"a,A\nb,B\n", ":1: no row names the columns"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refused(folder_with("teams.csv", cases[i][0]), cases[i][1]);
    assert_refused(scratch_folder(), "teams.csv: there is no such file; write one");
}

static void another_encoding_is_read_only_when_named(void **state)
{
    const char *folder = folder_with("teams.csv", "login,name\na,\xa8\xe6\n");
    assert_refused(folder,
                   "teams.csv:2: this is not UTF-8 text; save it as UTF-8, or name its encoding");
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(GPtrArray) accounts = roster_load_folder(folder, "windows-1251", findings);
    assert_accounts(accounts, with_room, "a|Ёж|team|\n");
}

static void the_password_list_reads_back_and_holds_no_formula_in_a_name(void **state)
{
    g_autoptr(Findings) findings = findings_new();
    g_autoptr(GPtrArray) accounts = roster_load_folder(
        folder_with("teams.csv", "login,name,password,role\n007,\"=A1,\"\"x\"\"\",\"a,\"\"b\",\n"
                                 "admin,Chief,c;d,admin\n"),
        "UTF-8", findings);
    g_autofree char *csv = roster_format_passwords(accounts);
    g_autoptr(GPtrArray) again =
        roster_load(scratch_file(scratch_folder(), "passwords.csv", csv), "UTF-8", findings);
    assert_nothing_found(findings);
    assert_accounts(again, with_the_rest,
                    "007|'=A1,\"x\"|team||||a,\"b|ranked\nadmin|Chief|admin||||c;d|\n");
}

static void icpc_tsv_files_are_joined_by_team_number(void **state)
{
    assert_roster(folder_with("teams.tsv",
                              "File_Version\t2\r\n7\t901\t3\t\"Q\" Club\tNorth U\tNU\tSWE\r\n"
                              "12\t\t4\tOwls\tSouth U\tSU\tNOR\r\n",
                              "groups.tsv", "groups\t1\n3\tNordic\n", "accounts.tsv",
                              "accounts\t1\nteam\tx\tteam007\tp1\njudge\tJ\tjo\tp2\n"
                              "analyst\tA\tan\tp3\n"),
                  with_the_rest,
                  "team007|\"Q\" Club|team|North U|Nordic||p1|ranked\njo|J|judge||||p2|\n"
                  "team-012|Owls|team|South U|4|||ranked\n",
                  "accounts.tsv:4: this account is left out");
}

static void an_icpc_tsv_file_may_have_been_through_a_spreadsheet(void **state)
{
    static const char *const forms[] = {
        "Our teams\n\nteams\t1\n7\t\t\t\"\"\"Q\"\" Club\"\n",
        "\"teams\"\t\"1\"\n\"7\"\t\"\"\t\"\"\t\"\"\"Q\"\" Club\"\n",
        "teams;1;;\n7;;;\"\"\"Q\"\" Club\"\n",
        "teams,1,,\n7,,,\"\"\"Q\"\" Club\"\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        assert_roster(folder_with("teams.tsv", forms[i]), with_room, "team-007|\"Q\" Club|team|\n",
                      NULL);
    assert_refused(folder_with("teams.tsv", "teams\t1\n7.0\t\t\tOne\n"),
                   "teams.tsv:2: the first cell is \"7.0\"");
}

static void icpc_teams_without_numbers_go_by_their_external_ids(void **state)
{
    assert_roster(
        folder_with("Teams.tsv", "File_Version\t1\nnull\t9001\t3\tnull\n\t9002\t3\tOwls\n"),
        with_room, "team-9001|null|team|\nteam-9002|Owls|team|\n", NULL);
}

static void icpc_json_and_yaml_files_are_joined_by_id(void **state)
{
    assert_roster(
        folder_with("teams.json",
                    "[{\"id\":\"t1\",\"name\":\"One\",\"display_name\":\"Uno\",\"label\":\"5\","
                    "\"organization_id\":\"n\",\"group_ids\":[\"g\"],\"photo\":[]},\n"
                    "{\"id\":\"t2\",\"name\":\"Two\",\"display_name\":null,\"hidden\":true}]",
                    "organizations.json", "[{\"id\":\"n\",\"name\":\"North U\"}]", "accounts.yaml",
                    "- {username: uno, password: 0123, type: team, team_id: t1}\n"
                    "- {username: admin, type: admin}\n"),
        with_the_rest,
        "uno|Uno|team|North U|g|5|0123|ranked\nadmin|admin|admin|||||\nt2|Two|team|||||\n", NULL);
}

static void icpc_files_that_disagree_import_nothing(void **state)
{
    const char *teams = "teams\t1\n1\t\t\tOne\n";
    assert_refused(
        folder_with("teams.tsv", teams, "accounts.tsv", "accounts\t1\nteam\tx\tteam2\tp\n"),
        "has no team with the id 2");
    assert_refused(
        folder_with("teams.tsv", teams, "accounts.tsv", "team\tx\ta1\tp\nteam\tx\tb1\tp\n"),
        "accounts.tsv:2: the team 1 has an account already");
    assert_refused(folder_with("teams.tsv", "teams\t1\n1\t\t\tOne\n01\t\t\tTwo\n"),
                   "teams.tsv:3: the id 01 is already on line 2");
    assert_refused(folder_with("accounts.yaml", "- {username: a, type: taem}\n"),
                   "type is \"taem\"");
    assert_refused(folder_with("teams.json", "[\"One\"]"), "id is missing");
}

static void a_boca_user_file_gives_its_enabled_users(void **state)
{
    assert_roster(
        folder_with("users.txt", "[user]\nusernumber=900\nusername=chief\nusertype=admin\n"
                                 "userpassword=a=b\n\nusernumber=4\nusersitenumber=1\n"
                                 "userfullname=[N] Owls\nuserdesc=[N][North U] Al, Bo\n\n"
                                 "usernumber=5\nuserenabled=f\n****\nNotes.\n"),
        with_the_rest, "chief|chief|admin||||a=b|\nteam4|[N] Owls|team|North U||||ranked\n",
        "users.txt:12: team5 is left out");
    assert_refused(folder_with("users.txt", "[user]\nusername=a\nusername=b\n"),
                   "users.txt:3: username is already given on line 2");
    assert_refused(folder_with("users.txt", "Al\nBo\n"), "under a line that says [user]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_table_is_the_same_however_it_was_saved),
        cmocka_unit_test(optional_columns_reach_the_account_and_only_teams_are_ranked),
        cmocka_unit_test(what_is_left_out_of_a_table_gets_a_warning),
        cmocka_unit_test(a_mistake_imports_nothing_and_names_its_line),
        cmocka_unit_test(another_encoding_is_read_only_when_named),
        cmocka_unit_test(the_password_list_reads_back_and_holds_no_formula_in_a_name),
        cmocka_unit_test(icpc_tsv_files_are_joined_by_team_number),
        cmocka_unit_test(an_icpc_tsv_file_may_have_been_through_a_spreadsheet),
        cmocka_unit_test(icpc_teams_without_numbers_go_by_their_external_ids),
        cmocka_unit_test(icpc_json_and_yaml_files_are_joined_by_id),
        cmocka_unit_test(icpc_files_that_disagree_import_nothing),
        cmocka_unit_test(a_boca_user_file_gives_its_enabled_users),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
