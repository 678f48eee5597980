#include "console/ui/frame/frame.h"

#include "console/ui/frame/form.h"
#include "console/ui/frame/keymap.h"
#include "console/ui/frame/outbox.h"
#include "console/ui/frame/pending_request.h"
#include "console/ui/frame/view.h"
#include "shared/contest/clock.h"

#include <string.h>

/* ---- The bottom line: as many of the labelled keys as fit. */

#define GAP_COLUMNS 2

/* With the gap after it; 0 for a key that is not on the bar. */
static int key_width(const Binding *binding, const View *view)
{
    const char *label = binding_label(binding, view);
    return label ? glyphs_width(binding_name(binding).text) + 1 + glyphs_width(label) + GAP_COLUMNS
                 : 0;
}

static int table_width(const Binding *binding, const View *view)
{
    int width = 0;
    for (; binding->press; binding++)
        width += key_width(binding, view);
    return width;
}

static int vital_width(const Binding *keys, const View *view)
{
    int width = 0;
    size_t count = view->kind->problem ? view->app->suite->vital_key_count : 0;
    for (size_t i = 0; i < count && keys[i].press; i++)
        width += key_width(&keys[i], view);
    return width;
}

/* Draws those that fit and leave the reserve free. */
static void draw_table(const Binding *binding, const View *view, Area *line, int reserve)
{
    for (; binding->press; binding++) {
        int width = key_width(binding, view);
        if (width == 0 || width > line->width - reserve)
            continue;
        area_put(line, STYLE_KEY | STYLE_STRONG, "%s", binding_name(binding).text);
        area_put(line, STYLE_PLAIN, " %s", binding_label(binding, view));
        area_take_left(line, GAP_COLUMNS);
    }
}

static void key_bar_draw(const View *view, Area line)
{
    Keymap keymap = keymap_of(view);
    line.width += GAP_COLUMNS; /* Nothing is drawn in the last key's gap. */
    Area right = area_take_right(&line, table_width(keymap.layers[KEYS_OF_FRAME], view));
    draw_table(keymap.layers[KEYS_OF_FRAME], view, &right, 0);
    int reserve = table_width(keymap.layers[KEYS_OF_SCREENS], view);
    draw_table(keymap.layers[KEYS_OF_VIEW], view, &line,
               reserve + vital_width(keymap.layers[KEYS_OF_SUITE], view));
    draw_table(keymap.layers[KEYS_OF_SUITE], view, &line, reserve);
    draw_table(keymap.layers[KEYS_OF_SCREENS], view, &line, 0);
}

/* ---- The frame. */

#define MIN_COLUMNS 60
#define MIN_ROWS 16
#define MIN_ROWS_BESIDE_HINT 13
#define POSITION_COLUMNS 24
#define LAST_MINUTES_MS (5 * MS_PER_MIN)
/* A wait shorter than this is not worth a message. */
#define PATIENCE_MS (1 * MS_PER_S)

/* Rounded up, so that a countdown reaches zero when the moment comes. */
static Figure format_countdown(int64_t ms)
{
    return format_clock(MAX(ms, 0) + MS_PER_S - 1);
}

char *frame_describe_wait(const App *app)
{
    if (!app->model->contest->has_start)
        return g_strdup(_("The jury has not started the contest yet."));
    return g_strdup_printf(_("The contest starts in %s."),
                           format_countdown(-app_contest_ms(app)).text);
}

static void draw_time_left(const Wire__Contest *contest, int64_t left_ms, Area *line)
{
    if (contest->extra_ms > 0)
        area_put_right(line, STYLE_PLAIN, _(" (%s extra)"),
                       format_clock_minutes(contest->extra_ms + MS_PER_MIN - 1).text);
    area_put_right(line, STYLE_STRONG | (left_ms < LAST_MINUTES_MS ? STYLE_WAITING : 0),
                   _(" %s left"), format_countdown(left_ms).text);
    if (contest->is_paused)
        area_put_right(line, STYLE_STRONG | STYLE_WAITING, _(" PAUSED ·"));
    else if (contest->phase == PHASE_FROZEN)
        area_put_right(line, STYLE_WAITING, _(" frozen ·"));
}

static void draw_clock(const App *app, Area *line)
{
    const Wire__Contest *contest = app->model->contest;
    int64_t left_ms = contest->duration_ms - app_contest_ms(app);
    g_autofree char *afterwards =
        g_utf8_strdown(_(phase_words(MAX(contest->phase, PHASE_ENDED))), -1);
    area_put_right(line, STYLE_FAINT, " · ");
    if (contest->phase == PHASE_BEFORE && !contest->has_start)
        area_put_right(line, STYLE_WAITING, _(" not started"));
    else if (contest->phase == PHASE_BEFORE)
        area_put_right(line, STYLE_WAITING, _(" starts in %s"),
                       format_countdown(-app_contest_ms(app)).text);
    else if (contest->phase >= PHASE_ENDED || left_ms <= 0)
        area_put_right(line, STYLE_STRONG, " %s", afterwards);
    else
        draw_time_left(contest, left_ms, line);
}

static void draw_heading(const App *app, Area line)
{
    const Wire__Contest *contest = app->model->contest;
    bool is_online = app->link_state == LINK_ONLINE;
    if (app->me)
        area_put_right(&line, is_online ? STYLE_GOOD : STYLE_BAD | STYLE_STRONG,
                       is_online ? _("online") : _("OFFLINE"));
    if (contest)
        draw_clock(app, &line);
    const char *who = app->me ? app->me->name : "";
    if (app->me && app_is_jury(app))
        who = _("Jury");
    /* A long name of the contest must not push out who is logged in. */
    Area title = line;
    title.width -= *who ? MIN(glyphs_width(who) + glyphs_width(" · "), line.width / 2) : 0;
    area_put(&title, STYLE_STRONG, "%s", contest ? contest->name : "Agon");
    area_take_left(&line, title.x - line.x);
    if (*who)
        area_put(&line, STYLE_PLAIN, " · %s", who);
}

static Badge badge_of(const App *app, int tab)
{
    const ViewKind *kind = app->suite->tabs[tab];
    return kind->badge && app->model->contest ? kind->badge(app) : (Badge){""};
}

typedef struct {
    int gap; /* At -1, neighbours share the column between them. */
    bool has_short_titles;
    int most_title_columns; /* For all but the open tab. */
} TabLayout;

static const char *title_of(const App *app, int tab, TabLayout layout)
{
    const ViewKind *kind = app->suite->tabs[tab];
    return _(layout.has_short_titles && kind->short_title ? kind->short_title : kind->title);
}

static int title_width(const App *app, int tab, TabLayout layout)
{
    int width = glyphs_width(title_of(app, tab, layout));
    return tab == app->tab ? width : MIN(width, layout.most_title_columns);
}

static int tabs_width(const App *app, const Badge *badges, TabLayout layout)
{
    int width = -layout.gap;
    for (int tab = 0; tab < MAX_TABS && app->tops[tab]; tab++)
        width += title_width(app, tab, layout) + glyphs_width(badges[tab].text) +
                 (int)strlen("[1 ]") + layout.gap;
    return width;
}

/* The tabs close up, then take their short titles, and last are cut to the same length. */
static TabLayout fit_tabs(const App *app, const Badge *badges, int room)
{
    TabLayout layout = {.gap = 1, .most_title_columns = room};
    while (layout.gap > -1 && tabs_width(app, badges, layout) > room)
        layout.gap--;
    layout.has_short_titles = tabs_width(app, badges, layout) > room;
    while (layout.most_title_columns > 1 && tabs_width(app, badges, layout) > room)
        layout.most_title_columns--;
    return layout;
}

static void draw_tab(const App *app, int tab, Badge badge, TabLayout layout, Area *line)
{
    bool is_open = tab == app->tab;
    Style style = is_open ? STYLE_SELECTED : STYLE_PLAIN;
    if (layout.gap >= 0 || tab != app->tab + 1)
        area_put(line, style, is_open ? "[" : " ");
    area_put(line, is_open ? style : STYLE_KEY, "%d ", tab + 1);
    Area title = area_take_left(line, title_width(app, tab, layout));
    area_put(&title, style, "%s", title_of(app, tab, layout));
    area_put(line, is_open ? style : STYLE_WAITING | STYLE_STRONG, "%s", badge.text);
    if (is_open)
        area_put(line, style, "]");
    area_take_left(line, MAX(layout.gap + !is_open, 0));
}

static void draw_tabs(const App *app, Area line)
{
    Badge badges[MAX_TABS] = {0};
    for (int tab = 0; tab < MAX_TABS && app->tops[tab]; tab++)
        badges[tab] = badge_of(app, tab);
    TabLayout layout = fit_tabs(app, badges, line.width);
    for (int tab = 0; tab < MAX_TABS && app->tops[tab]; tab++)
        draw_tab(app, tab, badges[tab], layout, &line);
}

static void draw_hint(const char *hint, Area *body)
{
    g_autoptr(Page) page = page_new(body->width);
    page_rule(page, _("Try this"));
    page->indent = 2;
    page_write(page, STYLE_KEY, "%s", hint);
    /* In a small window the screen itself matters more. */
    if (body->height - page_height(page) >= MIN_ROWS_BESIDE_HINT)
        page_draw(page, 0, area_take_bottom(body, page_height(page)));
}

static void draw_body(View *view, Area body)
{
    const App *app = view->app;
    g_clear_pointer(&view->note, g_free);
    if (view->form) {
        form_draw(view, body);
    } else if (app_is_loading(app)) {
        area_plain_rule(&body);
        view_draw_message(body, _("Loading the contest…"));
    } else {
        if (app->hint && app->me && app->tab == 0 && !view->below)
            draw_hint(app->hint, &body);
        view_refresh_list(view);
        view->kind->draw(view, body);
    }
}

static void draw_position(const View *view, Area *line)
{
    bool is_list = view->kind->fill != NULL;
    int top = is_list ? view->list->top : view->pager.top;
    int height = is_list ? view->list->height : view->pager.height;
    int length = is_list ? list_length(view->list) : pager_length(&view->pager);
    if (height > 0 && length > height)
        area_put_right(line, top + height < length ? STYLE_KEY : STYLE_FAINT,
                       _("  %s%d-%d of %d%s"), is_list ? "" : _("Lines "), top + 1, top + height,
                       length, top + height < length ? " ↓" : "");
}

static void draw_outage(const App *app, Area line)
{
    if (app->link_state == LINK_REFUSED) {
        area_put(&line, STYLE_BAD, _("Not let in: %s. Press L to log in again."), app->trouble);
        return;
    }
    area_put(&line, STYLE_BAD, _("Offline for %s, retrying."), format_age(app->offline_ms).text);
    unsigned waiting = outbox_count_waiting(app);
    if (waiting)
        area_put(
            &line, STYLE_WAITING | STYLE_STRONG,
            ngettext(" %u run is not received yet.", " %u runs are not received yet.", waiting),
            waiting);
    else if (app->model->contest && app->model->contest->phase != PHASE_BEFORE)
        area_put(&line, STYLE_BAD, _(" This is the contest as of %s."),
                 format_clock_minutes(app_contest_ms(app) - app->offline_ms).text);
}

static void draw_news(const View *view, Area line)
{
    const App *app = view->app;
    bool is_offline = app->me && app->link_state != LINK_ONLINE;
    bool answers_key = app->news && app->news_tone == TONE_PLAIN;
    int64_t unconfirmed_ms = pending_requests_unconfirmed_ms(app);
    if (!answers_key && unconfirmed_ms >= (is_offline ? 0 : PATIENCE_MS)) {
        area_put(&line, STYLE_WAITING,
                 _("Not confirmed yet, still trying. It will count only once."));
    } else if (!answers_key && is_offline) {
        draw_outage(app, line);
    } else if (app->news) {
        if (glyphs_width(app->news) + POSITION_COLUMNS <= line.width)
            draw_position(view, &line);
        area_put(&line, (Style)app->news_tone | STYLE_STRONG, "%s", app->news);
    } else {
        draw_position(view, &line);
        area_put(&line, STYLE_FAINT, "%s", view->note ? view->note : "");
    }
}

void frame_paint(App *app, Canvas *canvas)
{
    Area area = canvas_area(canvas);
    if (app->suite->remind && app->model->contest)
        app->suite->remind(app);
    if (area.width < MIN_COLUMNS || area.height < MIN_ROWS) {
        view_draw_message(area, _("This window is %dx%d. Enlarge it to at least %dx%d."),
                          area.width, area.height, MIN_COLUMNS, MIN_ROWS);
        /* Keys go on working, and they act on what was last drawn. */
        g_autoptr(Canvas) unseen = canvas_new(MIN_COLUMNS, MIN_ROWS);
        frame_paint(app, unseen);
        return;
    }
    Area heading = area_inset(area_take_top(&area, 1), 1);
    Area tabs = area_take_top(&area, 1);
    Area keys = area_inset(area_take_bottom(&area, 1), 1);
    Area news = area_inset(area_take_bottom(&area, 1), 1);
    /* The body first, since drawing an answer marks it as read. */
    draw_body(app_top(app), area);
    draw_heading(app, heading);
    if (app->me)
        draw_tabs(app, tabs);
    draw_news(app_top(app), news);
    key_bar_draw(app_top(app), keys);
}
