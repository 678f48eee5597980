/* A free try: what it runs on, and the screen that awaits and shows its result. */
#pragma once

#include "console/client/submission.h"
#include "console/ui/frame/form.h"

/* The samples, a typed text, or one of the folder's files. Zeroed memory is not yet composed. */
typedef struct {
    GPtrArray *files; /* Paths. */
    int choice;
} TryInput;

void try_input_compose(TryInput *input, View *view, Form *form);
void try_input_clear(TryInput *input);

/* Closes the dialog and opens the try, or else complains in it. */
void try_start(View *dialog, const TryInput *input, Submission *submission,
               const char *const *paths);

/* If the view is a try, the files that it ran and its request, which the next dialog starts from.
 */
char **try_paths(const View *view);
const Wire__Submit *try_request(const View *view);

extern const ViewKind try_view;
