#include "console/ui/frame/login.h"

#include "console/ui/frame/form.h"

static Field *login_field(const View *view)
{
    return app_draft(view->app, FIELD_LINE, "login");
}

static Field *password_field(const View *view)
{
    return app_draft(view->app, FIELD_SECRET, "password");
}

static void log_in(View *view)
{
    enum { LOGIN_CONTROL, PASSWORD_CONTROL };
    if (field_is_blank(login_field(view)) || field_is_blank(password_field(view))) {
        view->form->focus = field_is_blank(login_field(view)) ? LOGIN_CONTROL : PASSWORD_CONTROL;
        return;
    }
    if (!g_str_is_ascii(field_text(password_field(view))))
        form_complain(view->form,
                      _("If that fails, check that the keyboard is set to Latin letters."));
    g_autofree char *login = g_strdup(field_text(login_field(view)));
    g_autofree char *password = g_strdup(field_text(password_field(view)));
    view->app->host.log_in(g_strstrip(login), g_strstrip(password), view->app->host.data);
}

static void write_progress(Page *page, const App *app)
{
    bool is_refused = app->link_state == LINK_REFUSED;
    page_gap(page);
    page_label(page, is_refused ? STYLE_BAD : STYLE_WAITING, is_refused ? "!" : "?", 2);
    if (is_refused)
        page_write(page, STYLE_BAD,
                   _("Not let in: %s.\nCheck your slip letter by letter, or ask the organisers."),
                   app->trouble);
    else if (app->trouble)
        page_write(page, STYLE_WAITING, _("Still trying: %s."), app->trouble);
    else
        page_write(page, STYLE_WAITING, _("Connecting…"));
}

static bool has_tried(const App *app)
{
    return app->trouble || app->offline_ms > 0;
}

static void compose(View *view, Form *form)
{
    page_write(form->page, STYLE_PLAIN,
               _("Type the login and the password that the organisers gave you.\n\n"));
    form_field(form, _("Login"), login_field(view), 1);
    if (!field_is_blank(login_field(view)))
        form_start_here(form);
    form_field(form, _("Password"), password_field(view), 1);
    if (has_tried(view->app))
        write_progress(form->page, view->app);
    form_button(form, log_in, _("Log in"));
}

static const ViewKind login_dialog = {.title = N_("Log in"), .compose = compose};

void login_ask(App *app, const char *login)
{
    View *view = app_top(app)->below ? app_top(app) : app_open(app, &login_dialog, 0);
    /* Nobody can mend a password that is shown as stars. */
    field_set(password_field(view), "");
    if (login)
        field_set(login_field(view), login);
    form_restart(view->form);
}

static void open_dialog(View *view)
{
    login_ask(view->app, NULL);
}

static void draw_lobby(View *view, Area body)
{
    area_plain_rule(&body);
    area_take_top(&body, 1);
    body = area_inset(body, 2);
    Page *page = pager_rewrite(&view->pager, body.width);
    if (has_tried(view->app))
        write_progress(page, view->app);
    else
        page_write(page, STYLE_PLAIN, _("You are not logged in. Press Enter to log in."));
    pager_draw(&view->pager, body);
}

static const Binding lobby_keys[] = {
    {PRESS_ENTER, N_("Log in"), N_("Type a login and a password"), .act = open_dialog},
    {0},
};

static const ViewKind lobby_view = {.title = N_("Welcome"), .keys = lobby_keys, .draw = draw_lobby};

const Suite lobby_suite = {.tabs = {&lobby_view}};
