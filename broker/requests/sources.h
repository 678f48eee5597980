/* Checks on the files that people send. */
#pragma once

#include "broker/requests/requests.h"

/* Their names, their number and their size together. */
bool sources_check(Call *call, Wire__Source *const *sources, size_t count, int64_t most_bytes,
                   GError **error);

/* Checks a submission or a try, and stamps it: the caller's, and received now. */
bool sources_admit(Call *call, const Wire__Submit *submit, Run *out_stamp, GError **error);

/* Makes the stamp that team's, at that time, if the caller may enter such a run. */
bool request_stamp_for_team(const Call *call, const char *login, int64_t contest_ms, Run *stamp,
                            GError **error);
