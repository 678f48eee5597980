/* The admin's dialogs: a new account, and a new password. */
#include "console/jury/jury.h"

#include "console/ui/frame/form.h"
#include "console/ui/frame/pending_request.h"

bool jury_requires_admin(App *app)
{
    if (app->me->role != ROLE_ADMIN)
        app_tell(app, TONE_PLAIN, "Only an admin may change accounts.");
    return app->me->role == ROLE_ADMIN;
}

const char *account_label_for_add(const View *view)
{
    return view->app->me->role == ROLE_ADMIN ? "Add" : NULL;
}

static void compose_credentials(View *view, Form *form)
{
    const Wire__Credentials *credentials = *(Wire__Credentials **)view->state;
    form_label(form, "Login");
    page_write(form->page, STYLE_STRONG, "%s", credentials->login);
    form_label(form, "Password");
    page_write(form->page, STYLE_STRONG, "%s", credentials->password);
    form_paragraph(form, STYLE_FAINT,
                   "It is also in state/passwords.csv, on the broker's machine.");
    form_button(form, app_close, "Close");
}

static void close_credentials(View *view)
{
    wire_free(*(Wire__Credentials **)view->state);
}

static void show_credentials(App *app, const Wire__Reply *reply)
{
    static const ViewKind credentials_dialog = {
        .title = "Hand these over",
        .state_bytes = sizeof(Wire__Credentials *),
        .close = close_credentials,
        .compose = compose_credentials,
    };
    if (reply->body_case == WIRE__REPLY__BODY_CREDENTIALS)
        *(Wire__Credentials **)app_open(app, &credentials_dialog, 0)->state =
            wire_clone(reply->credentials);
}

enum { LOGIN, NAME, ROOM, SEAT, GROUP, ORGANIZATION, FIELD_COUNT };

typedef struct {
    Field *fields[FIELD_COUNT];
    int role;
} Newcomer;

static void add_account(View *view)
{
    const Newcomer *draft = view->state;
    g_autoptr(Arena) arena = arena_new();
    Account account = {
        .login = field_trimmed(arena, draft->fields[LOGIN]),
        .name = field_trimmed(arena, draft->fields[NAME]),
        .room = field_trimmed(arena, draft->fields[ROOM]),
        .seat = field_trimmed(arena, draft->fields[SEAT]),
        .group = field_trimmed(arena, draft->fields[GROUP]),
        .organization = field_trimmed(arena, draft->fields[ORGANIZATION]),
        .role = draft->role,
    };
    if (!*account.login)
        form_complain(view->form, "Give it a login.");
    else
        request_send(view, action_add_account(arena, &account),
                     (FollowUp){.news = "The account is added.", .go_on = show_credentials});
}

static void compose_newcomer(View *view, Form *form)
{
    static const char *const labels[] = {"Login", "Name", "Room", "Seat", "Group", "From"};
    Newcomer *draft = view->state;
    form_choice(form, "Role", &draft->role, 0, ROLE_COUNT - 1, "%s", role_names[draft->role]);
    form_start_here(form);
    for (int i = 0; i <= (draft->role == ROLE_TEAM ? ORGANIZATION : NAME); i++)
        form_field(form, labels[i], draft->fields[i], 1);
    form_paragraph(form, STYLE_FAINT, "Only the login is needed. Agon makes the password.");
    form_button(form, add_account, "Add");
    form_button(form, app_close, "Cancel");
}

static void close_newcomer(View *view)
{
    for (int i = 0; i < FIELD_COUNT; i++)
        field_free(((Newcomer *)view->state)->fields[i]);
}

void account_open_new(App *app, Role role)
{
    static const ViewKind newcomer_dialog = {
        .title = "Add an account",
        .state_bytes = sizeof(Newcomer),
        .close = close_newcomer,
        .compose = compose_newcomer,
    };
    if (!jury_requires_admin(app))
        return;
    Newcomer *draft = app_open(app, &newcomer_dialog, 0)->state;
    draft->role = (int)role;
    for (int i = 0; i < FIELD_COUNT; i++)
        draft->fields[i] = field_new(FIELD_LINE);
}

static void reset_password(View *view)
{
    g_autoptr(Arena) arena = arena_new();
    request_send(view, action_reset_password(arena, g_quark_to_string(view->item)),
                 (FollowUp){.news = "The password is reset.", .go_on = show_credentials});
}

static void compose_reset(View *view, Form *form)
{
    form_paragraph(form, STYLE_PLAIN,
                   "%s gets a new password, and every machine that uses the old one is logged out. "
                   "All that it has sent is kept.",
                   g_quark_to_string(view->item));
    form_button(form, reset_password, "Reset the password");
    form_start_here(form);
    form_button(form, app_close, "Cancel");
}

void account_open_reset(View *view)
{
    static const ViewKind reset_dialog = {.title = "Reset a password", .compose = compose_reset};
    if (jury_requires_admin(view->app))
        view_open_selected(view, &reset_dialog, "account");
}
