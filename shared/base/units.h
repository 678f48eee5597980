/* Durations and sizes, as people type and read them. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define MS_PER_S INT64_C(1000)
#define MS_PER_MIN (60 * MS_PER_S)
#define MS_PER_HOUR (60 * MS_PER_MIN)
#define US_PER_MS INT64_C(1000)
#define KIB INT64_C(1024)
#define MIB (1024 * KIB)
#define GIB (1024 * MIB)

/* Takes "5:00:00", "1:45" (hours and minutes), "1h30m", "1.5 s" or "200ms". A bare number counts in
 * bare_unit_ms, and is refused when that is 0. */
bool duration_parse(const char *text, int64_t bare_unit_ms, int64_t *out_ms);

/* Takes "256MiB", "64 mb" or "1.5G"; every unit is a power of 1024. Bare numbers as above. */
bool size_parse(const char *text, int64_t bare_unit_bytes, int64_t *out_bytes);

/* A short text returned by value, to be used in place: puts(format_size(bytes).text). */
typedef struct {
    char text[32];
} Figure;

Figure format_count(int64_t count);
Figure format_clock(int64_t ms);           /* 2:47:55 */
Figure format_clock_minutes(int64_t ms);   /* 2:47 */
Figure format_seconds(int64_t ms);         /* 0.84 s: a measurement */
Figure format_limit(int64_t ms);           /* 2 s, 1.5 s */
Figure format_age(int64_t ms);             /* 48 s, 9 min, 3 h */
Figure format_size(int64_t bytes);         /* 120 B, 1.8 KiB, 256 MiB */
Figure format_local_time(int64_t unix_ms); /* 2030-05-17 09:00:00 CEST */

/* For timeouts; it never steps. */
int64_t now_mono_ms(void);
