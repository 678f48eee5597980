/* teams.csv, as spreadsheets save it, and the list of passwords that Agon writes. */
#pragma once

#include "shared/base/findings.h"
#include "shared/contest/account.h"

/* The accounts in the file's order; none at all if it has a mistake. */
GPtrArray *roster_load(const char *path, const char *encoding, Findings *findings);

/* The same from whichever roster a contest folder has: teams.csv, else the teams and accounts of an
 * ICPC contest package, else BOCA's users.txt. */
GPtrArray *roster_load_folder(const char *folder, const char *encoding, Findings *findings);

/* A CSV with the columns login, password, role, name, room and seat, which roster_load reads back
 * with the same logins and passwords. A spreadsheet shows the other cells as text. Caller frees. */
char *roster_format_passwords(const GPtrArray *accounts);
