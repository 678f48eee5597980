/* What a ruling or a rejudge would do, set the same in a dialog and in a shell. */
#pragma once

#include "console/client/model.h"
#include "console/ui/page.h"
#include "shared/contest/ruling.h"

typedef enum { AS_DONE, AS_UNDONE } Direction;

/* Each leaves a gap first, writes nothing if nothing changes, and counts what is past `most_rows`.
 */
void effects_write_changes(Page *page, const Model *model, const Wire__Rejudge *rejudge,
                           Direction direction, size_t most_rows);
void effects_write_moves(Page *page, const Model *model, Wire__Move *const *moves, size_t count,
                         Direction direction, size_t most_rows);

/* The clock, the checklist and the moves. */
void effects_write_preview(Page *page, const Model *model, RulingKind kind,
                           const Wire__Preview *preview, size_t most_rows);

/* Of a run that is to be entered for a team. */
void effects_write_entry(Page *page, const Model *model, const Wire__Preview *preview,
                         size_t most_rows);

unsigned effects_count_changes(const Model *model, const Wire__Rejudge *rejudge);

#define DIALOG_MAX_ROWS 100 /* A dialog is composed anew at each key. */
