/* A client's key comes from its password and the broker's key, so a contest that has both of
 * another's admits the same people, by the same connect file. */
#pragma once

#include "broker/folder/contest_folder.h"

/* Gives the contest in `to` the key and the accounts of the one in `from`, and opens it. Unless
 * accounts may be dropped, its roster must have them all. */
ContestFolder *carrying_open(const char *from, const char *to, bool may_drop, GError **error);
