#include "console/ui/frame/view.h"

#include "console/ui/frame/app.h"
#include "console/ui/frame/form.h"

#include <string.h>

#define NEVER_FILLED UINT64_MAX
#define MAX_PANE_ROWS 16

Badge badge_of_count(unsigned count)
{
    Badge badge = {""};
    if (count > 0)
        g_snprintf(badge.text, sizeof badge.text, "(%u)", count);
    return badge;
}

View *view_new(const ViewKind *kind, App *app, View *below, ItemId item)
{
    View *view = g_new(View, 1);
    *view = (View){
        .kind = kind,
        .app = app,
        .model = app->model,
        .below = below,
        .item = item,
        .state = g_malloc0(kind->state_bytes),
        .list = list_new(),
        .filled_revision = NEVER_FILLED,
        .filter = field_new(FIELD_LINE),
        .form = kind->compose ? form_new() : NULL,
    };
    if (kind->open)
        kind->open(view);
    return view;
}

void view_free(View *view)
{
    if (view->kind->close)
        view->kind->close(view);
    g_clear_pointer(&view->form, form_free);
    field_free(view->filter);
    pager_clear(&view->pager);
    list_free(view->list);
    g_free(view->note);
    g_free(view->state);
    g_free(view);
}

void view_refresh_list(View *view)
{
    if (!view->kind->fill || view->filled_revision == view->model->revision)
        return;
    view->filled_revision = view->model->revision;
    list_empty(view->list);
    view->kind->fill(view);
    list_settle(view->list);
}

void view_expire_list(View *view)
{
    view->filled_revision = NEVER_FILLED;
}

void view_open_selected(View *view, const ViewKind *kind, const char *noun)
{
    if (list_select(view->list, view->list->selected))
        app_open(view->app, kind, view->list->selected);
    else
        app_tell(view->app, TONE_PLAIN, _("There is no %s here yet."), _(noun));
}

void view_move(View *view, Press press)
{
    if (view->kind->fill)
        list_move(view->list, press);
    else
        pager_move(&view->pager, press);
}

void view_step(View *view, Press press)
{
    List *list = view->below->list;
    view_refresh_list(view->below);
    ItemId next =
        list_select(list, view->item) ? list_item(list, list->cursor + press_direction(press)) : 0;
    if (next >= ITEM_NOT_OPENED || !list_select(list, next)) {
        app_tell(view->app, TONE_PLAIN, _("The list ends here. Esc goes back to it."));
        return;
    }
    view->item = next;
    pager_clear(&view->pager);
}

void view_edit_filter(View *view)
{
    view->is_editing_filter = true;
}

const char *view_problem(const View *view)
{
    while (view && !view->kind->problem)
        view = view->below;
    return view ? view->kind->problem(view) : NULL;
}

static bool occurs_in_any(const char *word, const char *const *texts, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        g_autofree char *valid = g_utf8_make_valid(texts[i], -1);
        g_autofree char *folded = g_utf8_casefold(valid, -1);
        if (strstr(folded, word))
            return true;
    }
    return false;
}

bool view_filter_finds(const View *view, const char *const *texts, size_t count)
{
    if (field_is_blank(view->filter))
        return true;
    g_autofree char *folded = g_utf8_casefold(field_text(view->filter), -1);
    g_auto(GStrv) words = g_strsplit(folded, " ", -1);
    for (size_t i = 0; words[i]; i++)
        if (!occurs_in_any(words[i], texts, count))
            return false;
    return true;
}

void view_note(View *view, const char *format, ...)
{
    g_autofree char *note = FORMATTED(format);
    g_free(view->note);
    view->note = g_steal_pointer(&note);
}

void view_draw_filter(const View *view, Area *body)
{
    if (!view->is_editing_filter && field_is_blank(view->filter))
        return;
    Area line = area_inset(area_take_top(body, 1), 2);
    area_put(&line, STYLE_KEY, "%s  ", view->kind->fill ? _("Filter") : _("Find"));
    g_autoptr(Page) page = page_new(line.width);
    field_write(view->filter, page, view->is_editing_filter);
    page_draw(page, MAX(page_find(page, STYLE_CURSOR), 0), line);
}

void view_draw_message(Area area, const char *format, ...)
{
    g_autofree char *message = FORMATTED(format);
    area = area_inset(area, 2);
    area_take_top(&area, area.height > 3);
    g_autoptr(Page) page = page_new(area.width);
    page_write(page, STYLE_PLAIN, "%s", message);
    page_draw(page, 0, area);
}

void view_draw_no_match(const View *view, Area area, guint count, const char *noun)
{
    view_draw_message(area, _("Among %u %s%s, none matches \"%s\". Esc clears the filter."), count,
                      _(noun), text_plural(count), field_text(view->filter));
}

Area view_take_pane(Area *body)
{
    return area_take_bottom(body, MIN(body->height * 9 / 20, MAX_PANE_ROWS));
}
