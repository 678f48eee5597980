/* How the folders of an ICPC package add up to a verdict and a score. */
#pragma once

#include "shared/package/icpc/tests.h"

#define DOMJUDGE_INI "domjudge-problem.ini"

/* Each gives the problem its root group, if it needs one. */
void icpc_groups_read_legacy(const IcpcData *data, const GArray *places);
void icpc_groups_read(const IcpcData *data, const GArray *places);
