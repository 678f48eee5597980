/* What needs a person, the most pressing first. */
#pragma once

#include "console/ui/frame/app.h"

void attention_fill(View *view);
void attention_draw(View *view, Area area);
void attention_go(View *view); /* To where the selected matter is dealt with. */

const Wire__Alert *attention_alert(const View *view); /* The selected one, or NULL. */
void attention_dismiss(View *view);
