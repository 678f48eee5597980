/* BOCA's users.txt: under [user], a block of KEY=VALUE lines for each account. */
#include "shared/contest/roster_draft.h"

#include "shared/base/keys.h"
#include "shared/base/text_file.h"

typedef struct {
    Account account;
    const Value *type;
    bool is_enabled;
} User;

/* "[short][long] members", or "[short] long". */
static void read_institution(const Value *value, const Key *key, void *field)
{
    g_autoptr(GRegex) form = g_regex_new("^\\[[^]]*\\]\\s*(?|\\[([^]]+)\\]|(.+))", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(form, value->text, 0, &match))
        return;
    g_free(*(char **)field);
    *(char **)field = g_match_info_fetch(match, 1);
}

static const Key user_keys[] = {
    {"usernumber", KEY_IGNORED}, /* It makes the default login. */
    {"username", KEY_LINE(User, account.login)},
    {"userfullname", KEY_LINE(User, account.name)},
    {"userdesc", KEY_FIELD(read_institution, User, account.organization, char *)},
    {"usertype", KEY_VALUE(User, type)},
    {"userpassword", KEY_TEXT(User, account.password)},
    {"userenabled", KEY_FLAG(User, is_enabled)},
    {"usersitenumber", KEY_IGNORED},
    {"usericpcid", KEY_IGNORED},
    {"usermultilogin", KEY_IGNORED},
    {"userchangepassword", KEY_IGNORED},
    {"userip", KEY_IGNORED},
    {0},
};

static void read_user(RosterDraft *draft, const Value *block)
{
    const Value *number = value_find(block, "usernumber");
    g_autofree char *login = g_strconcat("team", number ? number->text : "", NULL);
    const Value *name = value_find(block, "username");
    g_autoptr(Account) account = account_new(login, name ? name->text : login, ROLE_TEAM);
    User user = {.account = *account, .is_enabled = true};
    keys_read(block, user_keys, &user);
    *account = user.account;
    if (!number && !name)
        value_error(block, "this user has neither a username nor a usernumber; add one");
    else if (!user.is_enabled)
        value_warn(block, "%s is left out, since userenabled is off; remove that line to let it in",
                   account->login);
    else if (roster_draft_read_type(user.type, account))
        roster_draft_add(draft, block, g_steal_pointer(&account));
}

static void parse_blocks(Document *document, char *rest)
{
    Value *block = NULL;
    bool is_in_section = false;
    unsigned number = 0;
    for (char *line; (line = text_take_line(&rest));) {
        number++;
        g_strstrip(line);
        /* In BOCA's manual, which people copy, a line of stars ends the example. */
        if (*line == '[' || *line == '*')
            is_in_section = g_ascii_strcasecmp(line, "[user]") == 0;
        if (!is_in_section || !*line || *line == '[') {
            block = NULL;
        } else if (*line != '#') {
            block = block ? block : document_add(document, document->root, VALUE_MAP, NULL, number);
            document_add_assignment(document, block, line, number);
        }
    }
}

bool roster_read_boca(RosterDraft *draft, const char *folder)
{
    g_autofree char *path =
        roster_find_file(folder, (const char *[]){"users.txt", "user.txt", NULL});
    g_autofree char *text = path ? roster_draft_read(draft, path) : NULL;
    if (!text)
        return path;
    g_autoptr(Document) document = document_new(path, draft->findings);
    const Value *blocks = document_add(document, NULL, VALUE_LIST, NULL, 1);
    parse_blocks(document, text);
    if (value_count(blocks) == 0)
        value_error(blocks, "there are no users; list them under a line that says [user]");
    for (guint i = 0; i < value_count(blocks); i++)
        read_user(draft, value_at(blocks, i));
    return true;
}
