/* What a package leaves to be computed. Readers run nothing; they list it here. The steps are in
 * pending_steps.h, which a Problem does not need to know. */
#pragma once

typedef struct Pending Pending;

void pending_free(Pending *pending);
