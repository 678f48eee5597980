/* The dialog for a text about one problem or about none: a question or an announcement. */
#pragma once

#include "console/ui/frame/form.h"

typedef struct {
    const char *title;
    const char *noun;
    const char *verb;
    const char *advice;
    bool is_for_all;  /* Then it asks before sending. */
    const char *news; /* Once it is sent. */
    Wire__Request *(*action)(Arena *arena, const char *problem, const char *text);
} MessageKind;

/* It is about the problem in view, unless an unsent draft was about another. */
void message_open(View *view, const MessageKind *kind);

/* A form's choice among the problems: 1 is the first, and 0 is `none`, which may be NULL if one
 * must be chosen. Returns the chosen one. */
const Wire__ProblemSummary *message_choose_problem(Form *form, const Model *model,
                                                   const char *label, int *choice,
                                                   const char *none);
