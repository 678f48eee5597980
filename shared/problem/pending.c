#include "shared/problem/pending.h"

void pending_free(Pending *pending)
{
    g_free(pending);
}
