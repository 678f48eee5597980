#include "console/ui/frame/keymap.h"

#include "console/ui/frame/confirm.h"
#include "console/ui/frame/form.h"
#include "console/ui/frame/outbox.h"
#include "console/ui/frame/pending_request.h"
#include "console/ui/frame/view.h"

/* ---- The list of the keys that work in a view. */

#define NAME_COLUMNS 9

static void write_keys(Page *page, const Binding *binding)
{
    for (; binding->press; binding++) {
        page_label(page, STYLE_KEY, binding_name(binding).text, NAME_COLUMNS);
        page_write(page, STYLE_PLAIN, "%s", _(binding->help));
    }
}

static void compose(View *view, Form *form)
{
    form_title(form, _("Keys: %s"), _(view->below->kind->title));
    Keymap keymap = keymap_of(view->below);
    for (KeyLayer layer = 0; layer < KEYS_COUNT; layer++) {
        if (layer == KEYS_OF_SCREENS)
            page_gap(form->page);
        write_keys(form->page, keymap.layers[layer]);
    }
    form_button(form, app_close, _("Close"));
}

static const ViewKind help_dialog = {.title = N_("Keys"), .compose = compose};

static void help_toggle(View *view)
{
    if (view->kind == &help_dialog)
        app_close(view);
    else
        app_open(view->app, &help_dialog, 0);
}

/* ---- The keys. */

static Field *field_in_use(const View *view)
{
    if (view->form)
        return request_is_awaited(view) ? NULL : form_focused_field(view->form);
    return view->is_editing_filter ? view->filter : NULL;
}

static void keep_filter(View *view)
{
    view->is_editing_filter = false;
}

static void clear_filter(View *view)
{
    keep_filter(view);
    field_set(view->filter, "");
    view_expire_list(view);
}

const Binding filter_keys[] = {
    {PRESS_ENTER, N_("Done"), N_("Keep the filter"), .act = keep_filter},
    {PRESS_ESCAPE, N_("Clear"), N_("Clear the filter"), .act = clear_filter},
    {PRESS_UP, .help = N_("Move in the list"), .steer = view_move},
    {0},
};

static void go_back(View *view)
{
    if (!field_is_blank(view->filter))
        clear_filter(view);
    else if (view->below)
        app_close(view);
}

static const char *label_for_escape(const View *view)
{
    if (!field_is_blank(view->filter))
        return _("Clear");
    return view->below ? _("Back") : NULL;
}

static void choose_tab(View *view, Press digit)
{
    App *app = view->app;
    int tab = (int)digit - '1';
    if (tab == app->tab)
        while (app_top(app)->below)
            app_close(app_top(app));
    else if (app->tops[tab])
        app->tab = tab;
}

static void quit(View *view)
{
    view->app->exit_request = EXIT_QUIT;
}

static bool has_unconfirmed(const View *view)
{
    return pending_requests_unconfirmed_ms(view->app) >= 0 || !outbox_is_safe(view->app);
}

static void confirm_leaving(View *view, const char *verb, Action leave, const char *consequence)
{
    Confirmation confirmation = {verb, verb, leave, .starts_on_cancel = has_unconfirmed(view)};
    confirm(
        view, confirmation, "%s",
        has_unconfirmed(view)
            ? _("Something that you sent is not confirmed yet. If you leave now, it may be lost.")
            : consequence);
}

static void ask_to_quit(View *view)
{
    if (!view->app->me)
        quit(view);
    else if (outbox_count_waiting(view->app) && outbox_is_safe(view->app))
        confirm(view, (Confirmation){_("Quit"), _("Quit"), quit, .starts_on_cancel = true},
                _("A run is not received yet. It stays on this machine, but is sent only while "
                  "agon is open, and counts from when it arrives."));
    else
        confirm_leaving(
            view, _("Quit"), quit,
            view->app->other_seat
                ? _("This ends the demo.")
                : _("The contest goes on, and all that you sent is kept. Run agon again "
                    "to come back."));
}

static const char *label_for_quit(const View *view)
{
    return label_for_escape(view) ? NULL : _("Quit");
}

static void interrupt(View *view)
{
    if (has_unconfirmed(view) && !confirm_is_asking(view, quit))
        ask_to_quit(view);
    else
        quit(view);
}

static void log_out(View *view)
{
    view->app->exit_request = EXIT_LOG_OUT;
}

static void ask_to_log_out(View *view)
{
    unsigned waiting = spools_count_waiting(view->app->host.state_root);
    if (view->app->other_seat || !view->app->me)
        app_tell(view->app, TONE_PLAIN, _("There is no login to forget."));
    else if (waiting)
        confirm(view, (Confirmation){_("Log out"), _("Log out"), log_out, .starts_on_cancel = true},
                ngettext("%u run is not received yet. If you log out, it is never sent.",
                         "%u runs are not received yet. If you log out, they are never sent.",
                         waiting),
                waiting);
    else
        confirm_leaving(
            view, _("Log out"), log_out,
            _("This machine forgets your login and your drafts. The jury keeps all that you sent, "
              "and your own files stay. You will need your password to come back."));
}

const Binding screen_keys[] = {
    {PRESS_UP, .help = N_("Move or scroll; also j, k, PgUp, PgDn, Home and End"),
     .steer = view_move},
    {'1', .help = N_("Go to a tab; again, to its first screen"), .steer = choose_tab},
    {PRESS_ESCAPE, .label_now = label_for_escape, .help = N_("Clear the filter, or go back"),
     .act = go_back},
    {'q', .label_now = label_for_quit, .help = N_("Quit, after asking"), .act = ask_to_quit},
    {'L', .help = N_("Log out, so that this machine forgets the login"), .act = ask_to_log_out},
    {0},
};

static void switch_seat(View *view)
{
    if (view->app->other_seat)
        view->app->exit_request = EXIT_SWITCH_SEAT;
}

static const char *label_for_switch(const View *view)
{
    return field_in_use(view) ? NULL : view->app->other_seat;
}

static const char *label_for_question_mark(const View *view)
{
    return field_in_use(view) ? NULL : _("Help");
}

static const char *label_for_f1(const View *view)
{
    return field_in_use(view) ? _("Help") : NULL;
}

const Binding frame_keys[] = {
    {'0', .label_now = label_for_switch, .act = switch_seat,
     .help = N_("In the demo, switch between the team and the jury")},
    {'?', .label_now = label_for_question_mark, .help = N_("List the keys"), .act = help_toggle},
    {PRESS_HELP, .label_now = label_for_f1, .help = N_("The same, while typing"),
     .act = help_toggle},
    {PRESS_INTERRUPT, .help = N_("Quit at once"), .act = interrupt},
    {0},
};

Keymap keymap_of(const View *view)
{
    static const Binding none[] = {{0}};
    if (view->form || view->is_editing_filter)
        return (Keymap){{view->form ? form_keys : filter_keys, none, none, frame_keys}};
    bool is_loading = app_is_loading(view->app);
    const Binding *own = is_loading ? NULL : view->kind->keys;
    bool serves_dialog = view->below && view->below->form;
    const Binding *shared = is_loading || serves_dialog ? NULL : view->app->suite->keys;
    return (Keymap){{own ? own : none, shared ? shared : none, screen_keys, frame_keys}};
}

Figure binding_name(const Binding *binding)
{
    Figure name = press_name(binding->press);
    if (binding->press == PRESS_UP || binding->press == PRESS_LEFT)
        g_strlcat(name.text, press_name(binding->press + 1).text, sizeof name.text);
    else if (binding->press == '1')
        g_strlcat(name.text, "-9", sizeof name.text);
    return name;
}

const char *binding_label(const Binding *binding, const View *view)
{
    if (binding->label_now)
        return binding->label_now(view);
    return binding->label ? _(binding->label) : NULL;
}

const Binding *keymap_find(const View *view, Press press)
{
    Keymap keymap = keymap_of(view);
    for (KeyLayer layer = 0; layer < KEYS_COUNT; layer++)
        for (const Binding *binding = keymap.layers[layer]; binding->press; binding++)
            if (binding->press == (binding->steer ? press_group_leader(press) : press))
                return binding;
    return NULL;
}

/* What the same key gives under the Latin layout, if it was pressed under the Russian one. */
static Press in_latin_layout(Press press)
{
    static const char russian[] = "йцукенгшщзфывапролдячсмить.,";
    static const char latin[] = "qwertyuiopasdfghjklzxcvbnm/?";
    const char *found =
        press_is_character(press) ? g_utf8_strchr(russian, -1, g_unichar_tolower(press)) : NULL;
    if (!found)
        return press;
    Press letter = (Press)latin[g_utf8_pointer_to_offset(russian, found)];
    return g_unichar_isupper(press) ? g_unichar_toupper(letter) : letter;
}

static void act_on(View *view, Press press)
{
    press = in_latin_layout(press);
    if (press == 'j' || press == 'k')
        press = press == 'j' ? PRESS_DOWN : PRESS_UP;
    const Binding *binding = keymap_find(view, press);
    if (!binding)
        app_tell(view->app, TONE_PLAIN, _("The key %s does nothing here. %s lists the keys."),
                 press_name(press).text, field_in_use(view) ? "F1" : "?");
    else if (binding->steer)
        binding->steer(view, press);
    else
        binding->act(view);
}

/* Returns the view that gets the input. */
static View *begin_input(App *app)
{
    View *view = app_top(app);
    app_age_news(app);
    if (view->form)
        form_note_key(view->form);
    if (view->is_editing_filter)
        view_expire_list(view);
    return view;
}

void keymap_press(App *app, Press press)
{
    View *view = begin_input(app);
    Field *field = field_in_use(view);
    if (!field || !field_press(field, press))
        act_on(view, press);
}

void keymap_paste(App *app, const char *text)
{
    Field *field = field_in_use(begin_input(app));
    if (!field)
        app_tell(app, TONE_PLAIN,
                 _("There is nowhere to paste here. Solutions are sent as files."));
    else if (!field_insert(field, text))
        app_tell(app, TONE_PLAIN, _("Nothing was pasted: a text may be %s at most."),
                 format_size(WIRE_MAX_TEXT_BYTES).text);
}
