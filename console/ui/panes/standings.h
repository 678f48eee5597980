/* The Standings tab of both sides. */
#pragma once

#include "console/ui/frame/view.h"

extern const ViewKind standings_view;
