/* strtod does not fit here: it needs the whole token in memory, takes hexadecimal and "nan", and
 * alone costs several times as much as all the rest of a comparison. */
#include "tester/check/decimal.h"

#include <float.h>
#include <math.h>

#define FULL_DIGITS UINT64_C(1000000000000000000) /* From here on, one more might not fit. */
/* More than any file has digits to make up for. */
#define MAX_EXPONENT INT64_C(1000000000000000)
/* Bound the relative error from cutting digits and scaling them, in long double and in double. */
#define CUT_ERROR 2e-18L
#define ROUGH_ERROR (8 * DBL_EPSILON)

typedef struct {
    int64_t kept;
    int64_t dropped;
} DigitCount;

static inline bool is_digit(uint8_t byte)
{
    return byte >= '0' && byte <= '9';
}

static inline bool read_sign(OutputReader *reader)
{
    int byte = reader_peek(reader);
    if (byte == '-' || byte == '+')
        reader->next++;
    return byte == '-';
}

/* Appends a run of digits to *value, for as long as they fit. */
static inline DigitCount read_digits(OutputReader *reader, uint64_t *value)
{
    DigitCount count = {0};
    uint64_t digits = *value;
    do {
        const uint8_t *next = reader->next;
        for (; is_digit(next[0]) && is_digit(next[1]) && digits < FULL_DIGITS / 10; next += 2)
            digits = digits * 100 + ((next[0] - '0') * 10 + (next[1] - '0'));
        for (; is_digit(*next) && digits < FULL_DIGITS; next++)
            digits = digits * 10 + (*next - '0');
        count.kept += next - reader->next;
        for (; is_digit(*next); next++)
            count.dropped++;
        reader->next = next;
    } while (reader->next == reader->end && reader_refill(reader));
    *value = digits;
    return count;
}

static bool read_exponent(OutputReader *reader, Decimal *decimal)
{
    if (!reader_accept(reader, 'e') && !reader_accept(reader, 'E'))
        return false;
    bool is_negative = read_sign(reader);
    uint64_t digits = 0;
    DigitCount count = read_digits(reader, &digits);
    int64_t size = (int64_t)MIN(digits, MAX_EXPONENT);
    decimal->exponent += is_negative ? -size : size;
    return count.kept > 0 && ends_token(reader_peek(reader));
}

bool decimal_read(OutputReader *reader, Decimal *out)
{
    bool is_negative = read_sign(reader);
    uint64_t digits = 0;
    DigitCount whole = read_digits(reader, &digits);
    DigitCount fraction = {0};
    if (reader_accept(reader, '.'))
        fraction = read_digits(reader, &digits);
    *out = (Decimal){digits, whole.dropped - fraction.kept, is_negative};
    return whole.kept + fraction.kept > 0 &&
           (ends_token(reader_peek(reader)) || read_exponent(reader, out));
}

static inline long double value_of(const Decimal *decimal)
{
    static const long double fractions[] = {
        1e0L,   1e-1L,  1e-2L,  1e-3L,  1e-4L,  1e-5L,  1e-6L,  1e-7L,
        1e-8L,  1e-9L,  1e-10L, 1e-11L, 1e-12L, 1e-13L, 1e-14L, 1e-15L,
        1e-16L, 1e-17L, 1e-18L, 1e-19L, 1e-20L, 1e-21L, 1e-22L, 1e-23L,
    };
    if (decimal->digits == 0)
        return 0;
    uint64_t places = -decimal->exponent;
    long double scale = places < G_N_ELEMENTS(fractions) ? fractions[places]
                                                         : exp10l((long double)decimal->exponent);
    long double size = decimal->digits * scale;
    return decimal->is_negative ? -size : size;
}

/* NaN outside the table, so that every comparison with it fails. */
static inline double rough_value_of(const Decimal *decimal)
{
    static const double fractions[] = {1e0,   1e-1,  1e-2,  1e-3,  1e-4,  1e-5,  1e-6,
                                       1e-7,  1e-8,  1e-9,  1e-10, 1e-11, 1e-12, 1e-13,
                                       1e-14, 1e-15, 1e-16, 1e-17, 1e-18};
    uint64_t places = -decimal->exponent;
    double size =
        places < G_N_ELEMENTS(fractions) ? (double)decimal->digits * fractions[places] : NAN;
    return decimal->is_negative ? -size : size;
}

/* Most numbers are so far within the tolerance that the much quicker double can tell. */
static bool is_plainly_close(const Decimal *expected, const Decimal *found,
                             const Comparison *comparison)
{
    double a = rough_value_of(expected);
    double b = rough_value_of(found);
    double most_distance = fabs(a - b) + (fabs(a) + fabs(b)) * ROUGH_ERROR;
    return most_distance < comparison->absolute_tolerance ||
           most_distance < comparison->relative_tolerance * fabs(a);
}

bool decimal_is_close(const Decimal *expected, const Decimal *found, const Comparison *comparison)
{
    if (is_plainly_close(expected, found, comparison))
        return true;
    long double a = value_of(expected);
    long double b = value_of(found);
    if (fabsl(a) > DBL_MAX || fabsl(b) > DBL_MAX)
        return false;
    long double allowed =
        MAX(comparison->absolute_tolerance, MAX(comparison->relative_tolerance, 0) * fabsl(a));
    /* Binary fractions are inexact, yet a difference of exactly the tolerance must pass. */
    allowed += allowed * DBL_EPSILON + (fabsl(a) + fabsl(b)) * CUT_ERROR;
    /* Languages print one and the same double with different digits after the 17th. */
    return fabsl(a - b) <= allowed || (double)a == (double)b;
}
