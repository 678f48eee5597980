/* A date with a time of day, as people type it. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Takes "2030-05-17T09:00:00+02:00", "17.05.2030 9:00", "Fri, May 17, 2030 at 9 am UTC" and the
 * like, in valid UTF-8. Without a zone the time is this machine's. Whatever could mean two moments
 * is refused; the error gives the cause and the cure. */
bool date_parse(const char *text, int64_t *out_unix_ms, GError **error);
