/* The inside of a dialog. Its view composes it anew at each drawing, from top to bottom: text goes
 * on `page`, and the calls below add what takes the focus. Enter on a field presses the first
 * button. */
#pragma once

#include "console/ui/frame/view.h"

#define FORM_LABEL_COLUMNS 12

struct Form {
    Page *page;

    Page *footer; /* What stays in sight however long the page is. */
    char *title;
    char *complaint;
    char *report; /* A complaint of several lines. */
    GArray *controls;
    int focus;
    bool has_started;
    bool follows_focus;
};

Form *form_new(void);
void form_free(Form *form);

void form_title(Form *form, const char *format, ...) G_GNUC_PRINTF(2, 3);

void form_paragraph(Form *form, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* A paragraph that stays in sight above the buttons. */
void form_conclusion(Form *form, Style style, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Each begins a labelled line, which the caller may go on with. */
void form_label(Form *form, const char *label);
void form_field(Form *form, const char *label, Field *field, int least_rows);
/* The arrow keys turn *choice through the values from `first` to `last`. It may start below them,
 * as "not chosen yet". */
void form_choice(Form *form, const char *label, int *choice, int first, int last,
                 const char *format, ...) G_GNUC_PRINTF(6, 7);

void form_button(Form *form, Action act, const char *format, ...) G_GNUC_PRINTF(3, 4);
void form_start_here(Form *form); /* The focus starts on whatever is added next. */
void form_restart(Form *form);    /* The focus starts afresh at the next drawing. */

/* Shows a cause and its cure above the buttons, until the next key. One of several lines
 * goes at the end of the page instead, and stays there until a button is pressed. */
void form_complain(Form *form, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* For the frame. */
extern const Binding form_keys[];
Field *form_focused_field(const Form *form); /* Or NULL. */
void form_note_key(Form *form);
void form_draw(View *view, Area body);
