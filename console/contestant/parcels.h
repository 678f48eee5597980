/* Submissions that have no receipt yet, as rows among a team's runs. */
#pragma once

#include "console/ui/frame/desk.h"

void parcels_list(View *view);                       /* Adds their items, which are no run's. */
Parcel *parcel_of_item(const Desk *desk, ItemId id); /* NULL for a run. */
Parcel *parcel_selected(const View *view);           /* Likewise. */

const Parcel *parcel_on(const Desk *desk, const char *problem); /* One that waits, or NULL. */

Phrase parcel_state(const Parcel *parcel);
void parcel_pane_draw(const Parcel *parcel, Area area);

/* For the keys of the list. */
void parcel_ask_to_cancel(View *view);
void parcel_send_again(View *view);
const char *parcel_label_for_cancel(const View *view);
