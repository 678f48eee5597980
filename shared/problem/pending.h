/* What a package leaves to be computed. Readers run nothing; they list it here. */
#pragma once

#include <glib.h>

typedef struct Pending Pending;

void pending_free(Pending *pending);
