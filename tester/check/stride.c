#include "tester/check/stride.h"

#include <string.h>

enum { STRIDE_BYTES = 16 };

/* Operators act on each byte, and a comparison gives all ones where it holds. The compiler turns
 * them into the vector instructions of any processor. */
typedef uint8_t Bytes __attribute__((vector_size(STRIDE_BYTES)));
typedef int8_t Flags __attribute__((vector_size(STRIDE_BYTES)));

static Bytes load(const uint8_t *from)
{
    Bytes bytes;
    memcpy(&bytes, from, sizeof bytes);
    return bytes;
}

static Flags spaces_in(Bytes bytes)
{
    return (bytes == ' ') | (bytes - '\t' <= '\r' - '\t');
}

static int count_leading(Flags flags)
{
    uint64_t halves[2];
    memcpy(halves, &flags, sizeof halves);
    if (~halves[0])
        return __builtin_ctzll(~GUINT64_FROM_LE(halves[0])) / 8;
    return ~halves[1] ? 8 + __builtin_ctzll(~GUINT64_FROM_LE(halves[1])) / 8 : STRIDE_BYTES;
}

static bool has_room(const OutputReader *reader, const uint8_t *next)
{
    return reader->end - next >= STRIDE_BYTES;
}

void stride_over_tokens(OutputReader *answer, OutputReader *output, const Comparison *comparison)
{
    const uint8_t *a = answer->next;
    const uint8_t *b = output->next;
    const int8_t any_space_will_do =
        comparison->is_space_sensitive || comparison->is_line_sensitive ? 0 : -1;
    while (has_room(answer, a) && has_room(output, b)) {
        Bytes x = load(a);
        Bytes y = load(b);
        int alike = count_leading((x == y) | (spaces_in(x) & spaces_in(y) & any_space_will_do));
        a += alike;
        b += alike;
        if (alike == STRIDE_BYTES)
            continue;
        bool is_between_tokens = a == answer->next || is_space(a[-1]);
        if (!any_space_will_do || !is_between_tokens)
            break;
        if (is_space(*a))
            a++;
        else if (is_space(*b))
            b++;
        else
            break;
    }
    for (; a > answer->next && !is_space(a[-1]); a--)
        b--;
    answer->next = a;
    output->next = b;
}

void stride_within_token(OutputReader *answer, OutputReader *output)
{
    int equal = STRIDE_BYTES;
    while (equal == STRIDE_BYTES && has_room(answer, answer->next) &&
           has_room(output, output->next)) {
        Bytes x = load(answer->next);
        equal = count_leading((x == load(output->next)) & ~spaces_in(x));
        answer->next += equal;
        output->next += equal;
    }
}
