#include "console/ui/frame/form.h"

#include "console/ui/frame/pending_request.h"

#include <string.h>

#define MAX_COLUMNS 88
#define BORDER_ROWS 2
#define BORDER_COLUMNS 4

/* A field, a choice or a button. */
typedef struct {
    Field *field;
    int *choice;
    int first_choice;
    int last_choice;
    Action act;
    char *verb;
} Control;

static void control_clear(void *control)
{
    g_free(((Control *)control)->verb);
}

Form *form_new(void)
{
    Form *form = g_new(Form, 1);
    *form = (Form){.controls = g_array_new(false, false, sizeof(Control))};
    g_array_set_clear_func(form->controls, control_clear);
    return form;
}

void form_free(Form *form)
{
    g_array_unref(form->controls);
    g_clear_pointer(&form->footer, page_free);
    g_free(form->title);
    g_free(form->complaint);
    g_free(form->report);
    g_free(form);
}

static int control_count(const Form *form)
{
    return (int)form->controls->len;
}

static const Control *control_at(const Form *form, int index)
{
    static const Control nothing;
    return index < control_count(form) ? &g_array_index(form->controls, Control, index) : &nothing;
}

/* Returns whether it has the focus. */
static bool add_control(Form *form, Control control)
{
    g_array_append_val(form->controls, control);
    return form->focus == control_count(form) - 1;
}

void form_title(Form *form, const char *format, ...)
{
    g_autofree char *title = FORMATTED(format);
    g_free(form->title);
    form->title = g_steal_pointer(&title);
}

void form_paragraph(Form *form, Style style, const char *format, ...)
{
    g_autofree char *text = FORMATTED(format);
    page_gap(form->page);
    form->page->indent = 0;
    page_write(form->page, style, "%s", text);
}

void form_conclusion(Form *form, Style style, const char *format, ...)
{
    g_autofree char *text = FORMATTED(format);
    page_write(form->footer, style, "%s\n\n", text);
}

void form_label(Form *form, const char *label)
{
    page_label(form->page, STYLE_FAINT, label, FORM_LABEL_COLUMNS);
}

static bool add_input(Form *form, const char *label, Control control)
{
    bool has_focus = add_control(form, control);
    page_label(form->page, has_focus ? STYLE_STRONG : STYLE_FAINT, label, FORM_LABEL_COLUMNS - 2);
    page_write(form->page, STYLE_KEY, has_focus ? "> " : "  ");
    form->page->indent = FORM_LABEL_COLUMNS;
    return has_focus;
}

void form_field(Form *form, const char *label, Field *field, int least_rows)
{
    bool has_focus = add_input(form, label, (Control){.field = field});
    int last_row = page_height(form->page) + least_rows - 1;
    field_write(field, form->page, has_focus);
    while (page_height(form->page) < last_row)
        page_write(form->page, STYLE_PLAIN, "\n ");
}

void form_choice(Form *form, const char *label, int *choice, int first, int last,
                 const char *format, ...)
{
    g_autofree char *text = FORMATTED(format);
    bool has_focus = add_input(
        form, label, (Control){.choice = choice, .first_choice = first, .last_choice = last});
    page_write(form->page, has_focus ? STYLE_SELECTED : STYLE_PLAIN, "< %s >", text);
}

void form_button(Form *form, Action act, const char *format, ...)
{
    g_autofree char *verb = FORMATTED(format);
    add_control(form, (Control){.act = act, .verb = g_steal_pointer(&verb)});
}

void form_start_here(Form *form)
{
    if (!form->has_started)
        form->focus = control_count(form);
}

void form_restart(Form *form)
{
    form->has_started = false;
}

void form_complain(Form *form, const char *format, ...)
{
    g_autofree char *complaint = FORMATTED(format);
    char **place = strchr(complaint, '\n') ? &form->report : &form->complaint;
    g_free(*place);
    *place = words_as_sentence(complaint);
}

Field *form_focused_field(const Form *form)
{
    return control_at(form, form->focus)->field;
}

void form_note_key(Form *form)
{
    g_clear_pointer(&form->complaint, g_free);
    form->follows_focus = true;
}

static int first_button(const Form *form)
{
    int index = 0;
    while (index < control_count(form) && !control_at(form, index)->act)
        index++;
    return index;
}

static const Control *button_for_enter(const Form *form)
{
    return control_at(form, MAX(form->focus, first_button(form)));
}

static void press_button(View *view)
{
    g_clear_pointer(&view->form->report, g_free);
    if (!request_is_awaited(view))
        button_for_enter(view->form)->act(view);
}

static int turn(int value, int first, int last, Press press)
{
    int next = value + press_direction(press);
    if (next < first)
        return last;
    return next > last ? first : next;
}

static void move_focus(View *view, Press press)
{
    view->form->focus = turn(view->form->focus, 0, control_count(view->form) - 1, press);
}

static void change(View *view, Press press)
{
    Form *form = view->form;
    const Control *control = control_at(form, form->focus);
    if (control->choice)
        *control->choice =
            turn(*control->choice, control->first_choice, control->last_choice, press);
    else if (control->act)
        form->focus = turn(form->focus, first_button(form), control_count(form) - 1, press);
}

static void move_or_scroll(View *view, Press press)
{
    bool has_inputs = first_button(view->form) > 0;
    if (has_inputs && (press == PRESS_UP || press == PRESS_DOWN)) {
        move_focus(view, press);
    } else {
        pager_move(&view->pager, press);
        view->form->follows_focus = false;
    }
}

static const char *label_for_enter(const View *view)
{
    return button_for_enter(view->form)->verb;
}

static const char *label_for_change(const View *view)
{
    const Control *control = control_at(view->form, view->form->focus);
    if (control->field || control_count(view->form) == 1)
        return NULL;
    return control->choice ? _("Change") : _("Choose");
}

static const char *label_for_tab(const View *view)
{
    return first_button(view->form) > 0 ? _("Next field") : NULL;
}

static const char *label_for_scroll(const View *view)
{
    bool overflows = pager_length(&view->pager) > view->pager.height;
    return overflows && first_button(view->form) == 0 ? _("Scroll") : NULL;
}

const Binding form_keys[] = {
    {PRESS_ENTER, .label_now = label_for_enter, .act = press_button,
     .help = N_("Press the chosen button, or else the first")},
    {PRESS_TAB, .label_now = label_for_tab, .help = N_("Go to the next field or button, or back"),
     .steer = move_focus},
    {PRESS_LEFT, .label_now = label_for_change, .steer = change,
     .help = N_("Change a value shown as < this >, or choose a button")},
    {PRESS_UP, .label_now = label_for_scroll, .help = N_("Go from field to field, or scroll"),
     .steer = move_or_scroll},
    {PRESS_ESCAPE, N_("Close"), N_("Close the dialog; what you typed is kept"), .act = app_close},
    {0},
};

static Page *lay_out_buttons(const Form *form)
{
    Page *buttons = page_new(G_MAXINT);
    for (int i = first_button(form); i < control_count(form); i++) {
        const Control *button = control_at(form, i);
        Style style = button == button_for_enter(form) ? STYLE_STRONG : STYLE_PLAIN;
        page_write(buttons, STYLE_KEY, i == form->focus ? "> " : "  ");
        page_write(buttons, i == form->focus ? STYLE_SELECTED : style, "[ %s ]", button->verb);
        page_write(buttons, STYLE_PLAIN, "  ");
    }
    return buttons;
}

static void finish_footer(const View *view, Page *footer)
{
    if (view->form->complaint)
        page_write(footer, STYLE_BAD, "! %s\n", view->form->complaint);
    else if (request_is_awaited(view))
        page_write(footer, STYLE_WAITING, _("? Sending…\n"));
    g_autoptr(Page) buttons = lay_out_buttons(view->form);
    footer->indent = MAX(footer->width - buttons->column, 0) / 2;
    page_rewrap(footer, buttons);
}

static void compose(View *view, int width)
{
    Form *form = view->form;
    g_array_set_size(form->controls, 0);
    form->page = pager_rewrite(&view->pager, width);
    g_clear_pointer(&form->footer, page_free);
    form->footer = page_new(width);
    page_write(form->footer, STYLE_PLAIN, "\n");
    form_title(form, "%s", _(view->kind->title));
    view->kind->compose(view, form);
    if (form->report)
        form_paragraph(form, STYLE_BAD, "! %s", form->report);
    form->focus = MIN(form->focus, control_count(form) - 1);
    finish_footer(view, form->footer);
}

void form_draw(View *view, Area body)
{
    Form *form = view->form;
    area_plain_rule(&body);
    body = area_inset(body, MAX((body.width - MAX_COLUMNS) / 2, body.width / 40));
    /* The first time round finds out where the focus starts. */
    for (int rounds = form->has_started ? 1 : 2; rounds > 0; rounds--) {
        compose(view, body.width - BORDER_COLUMNS);
        form->has_started = true;
    }
    const Page *footer = form->footer;
    int height = page_height(form->page) + page_height(footer) + BORDER_ROWS;
    bool has_top_margin = height < body.height;
    area_take_top(&body, (body.height - height - has_top_margin) / 3);
    Area inside = area_box(area_take_top(&body, height + has_top_margin), form->title);
    area_take_top(&inside, has_top_margin);
    page_draw(footer, 0, area_take_bottom(&inside, page_height(footer)));
    if (form->follows_focus)
        pager_reveal(&view->pager, page_find(form->page, STYLE_CURSOR | STYLE_SELECTED),
                     inside.height);
    pager_draw(&view->pager, inside);
}
