/* A screen or a dialog. Its kind is a table: keys, and functions that read the model and paint.
 * A view never waits, and remembers the model's items by id only. */
#pragma once

#include "console/client/model.h"
#include "console/ui/field.h"
#include "console/ui/list.h"
#include "console/ui/pager.h"

typedef struct App App;
typedef struct Form Form;
typedef struct View View;

typedef void (*Action)(View *view);

/* Items from this one on stand in a list among others, but have no view to step to. */
#define ITEM_NOT_OPENED (UINT32_C(1) << 31)

/* One row drives the key itself, the key bar, the help screen and the manual. */
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): tables give the fields in this order.
typedef struct {
    Press press;       /* 0 ends a table. */
    const char *label; /* For the key bar; NULL leaves it to the help screen. */
    const char *help;
    Action act;
    /* In place of `act`, for all the keys of the group that `press` leads; see press.h. */
    void (*steer)(View *view, Press press);
    const char *(*label_now)(const View *view); /* In place of a label that never changes. */
} Binding;

typedef struct {
    char text[16];
} Badge;

Badge badge_of_count(unsigned count); /* "(3)", or nothing for none. */

/* Every function may be NULL, but a screen has `draw` and a dialog has `compose`. */
typedef struct {
    const char *title;
    const char *short_title; /* For its tab, when the titles do not all fit. May be NULL. */
    const Binding *keys;
    size_t state_bytes;
    void (*open)(View *view);
    void (*close)(View *view);

    /* Adds the items of the view's list, whenever the model or the filter has changed. With it the
     * arrow keys move the selection; without it they scroll the pager. */
    void (*fill)(View *view);
    void (*draw)(View *view, Area body);
    void (*compose)(View *view, Form *form);

    Badge (*badge)(const App *app);           /* For its tab. */
    const char *(*problem)(const View *view); /* The label of the problem in view, or NULL. */
} ViewKind;

struct View {
    const ViewKind *kind;
    App *app;
    const Model *model;
    View *below; /* What opened it; NULL for a tab's first screen. */
    ItemId item; /* What it was opened on, or 0. */
    void *state; /* The kind's own, zeroed at first. */

    List *list;
    uint64_t filled_revision;
    Pager pager;
    Field *filter;
    bool is_editing_filter;
    Form *form; /* Of a dialog; else NULL. */

    char *note; /* Set while drawing, and shown on the news line when there is no news. */
};

View *view_new(const ViewKind *kind, App *app, View *below, ItemId item);
void view_free(View *view);

void view_refresh_list(View *view); /* Cheap when nothing has changed. */
void view_expire_list(View *view);

/* Opens a view on the selected item. With none it says that there is no such `noun`. */
void view_open_selected(View *view, const ViewKind *kind, const char *noun);

/* Actions for key tables. */
void view_move(View *view, Press press);
void view_step(View *view, Press press); /* To a neighbour of `item` in the list below. */
void view_edit_filter(View *view);

/* The label of the problem that the view, or else one below it, is about; or NULL. */
const char *view_problem(const View *view);

/* Whether each word of the filter occurs in one of the texts, in any letter case. */
bool view_filter_finds(const View *view, const char *const *texts, size_t count);

/* For drawing. */
void view_note(View *view, const char *format, ...) G_GNUC_PRINTF(2, 3);
void view_draw_filter(const View *view, Area *body); /* Takes a row, if there is a filter. */
void view_draw_message(Area area, const char *format, ...) G_GNUC_PRINTF(2, 3);
void view_draw_no_match(const View *view, Area area, guint count, const char *noun);
Area view_take_pane(Area *body); /* The lower part, which follows a list's selection. */
