/* The rules are those of the ICPC default output validator, with two kindnesses to answer files
 * saved on Windows: a byte-order mark is skipped, and a CR before an LF is optional.
 *
 * Most right outputs equal the answer byte for byte, so that is tried first. Otherwise both files
 * are walked in step, one token at a time, striding over the stretches that plainly agree. */
#include "tester/check/compare.h"

#include "shared/problem/comparison.h"
#include "tester/check/decimal.h"
#include "tester/check/reader.h"

#include <string.h>

/* ---- Short cuts through stretches where two files plainly agree, many bytes at a time. They only
 * save work: each may stop early, and what is left is compared byte by byte. */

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

/* Steps over matching tokens and white space. Starts and stops outside a token or at its start. */
static void stride_over_tokens(OutputReader *answer, OutputReader *output,
                               const Comparison *comparison)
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

/* Steps over equal bytes within one token. */
static void stride_within_token(OutputReader *answer, OutputReader *output)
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

/* ---- The comparison. */

enum { SHORT_STRIDE_BYTES = 4, REST_TOKENS = 32 };

typedef struct {
    const Comparison *comparison;
    Mismatch place;  /* Of what is being compared. */
    int rest_tokens; /* To compare one by one before the next stride. */
    OutputReader answer;
    OutputReader output;
} CompareState;

static bool are_identical(OutputReader *answer, OutputReader *output)
{
    for (;;) {
        bool has_more = reader_refill(answer);
        if (has_more != reader_refill(output))
            return false;
        if (!has_more)
            return true;
        if (answer->end_offset != output->end_offset ||
            memcmp(answer->next, output->next, answer->end - answer->next) != 0)
            return false;
    }
}

/* Leaves the reader after the mark if the file starts with it, and else at the start. */
static bool skip_mark(OutputReader *reader, const char *mark)
{
    reader_seek(reader, 0);
    while (*mark && reader_accept(reader, *mark))
        mark++;
    if (*mark)
        reader_seek(reader, 0);
    return !*mark;
}

static void note_place(CompareState *walk)
{
    walk->place = (Mismatch){reader_offset(&walk->answer), reader_offset(&walk->output), 0};
}

static void skip_spaces(OutputReader *reader)
{
    while (is_space(reader_peek(reader)))
        reader->next++;
}

static int skip_within_line(OutputReader *reader)
{
    while (is_space(reader_peek(reader)) && *reader->next != '\n')
        reader->next++;
    return reader_peek(reader);
}

/* Empty lines at the end of either file do not count. */
static bool match_line_breaks(CompareState *walk)
{
    for (;; walk->answer.next++, walk->output.next++) {
        int expected = skip_within_line(&walk->answer);
        int found = skip_within_line(&walk->output);
        if (expected == '\n' && found == '\n')
            continue;
        note_place(walk);
        return expected == READER_END || found == READER_END || (expected != '\n' && found != '\n');
    }
}

static bool match_spaces(CompareState *walk)
{
    if (!walk->comparison->is_space_sensitive) {
        if (walk->comparison->is_line_sensitive && !match_line_breaks(walk))
            return false;
        skip_spaces(&walk->answer);
        skip_spaces(&walk->output);
        return true;
    }
    for (;; walk->answer.next++, walk->output.next++) {
        note_place(walk);
        int found = reader_peek(&walk->output);
        if (found != '\r' && reader_accept(&walk->answer, '\r')) {
            if (reader_peek(&walk->answer) != '\n')
                return false;
            note_place(walk);
        }
        int expected = reader_peek(&walk->answer);
        if (!is_space(expected) && !is_space(found))
            return true;
        if (expected != found)
            return false;
    }
}

static bool match_numbers(CompareState *walk)
{
    const Comparison *comparison = walk->comparison;
    if (comparison->absolute_tolerance < 0 && comparison->relative_tolerance < 0)
        return false;
    Decimal expected;
    Decimal found;
    if (decimal_read(&walk->answer, &expected) && decimal_read(&walk->output, &found) &&
        decimal_is_close(&expected, &found, comparison))
        return true;
    reader_seek(&walk->answer, walk->place.answer_offset);
    reader_seek(&walk->output, walk->place.output_offset);
    return false;
}

static bool match_words(CompareState *walk)
{
    int expected = 0;
    int found = 0;
    for (;; walk->answer.next++, walk->output.next++) {
        stride_within_token(&walk->answer, &walk->output);
        expected = reader_peek(&walk->answer);
        found = reader_peek(&walk->output);
        if (ends_token(expected) || ends_token(found))
            break;
        if (expected != found && (walk->comparison->is_case_sensitive ||
                                  g_ascii_tolower((char)expected) != g_ascii_tolower((char)found)))
            break;
    }
    walk->place.shared_bytes = reader_offset(&walk->answer) - walk->place.answer_offset;
    return ends_token(expected) && ends_token(found);
}

/* Where every number is rounded differently, strides get nowhere and are rarely worth a try. */
static void try_stride(CompareState *walk)
{
    if (walk->rest_tokens-- > 0)
        return;
    const uint8_t *start = walk->answer.next;
    stride_over_tokens(&walk->answer, &walk->output, walk->comparison);
    walk->rest_tokens = walk->answer.next - start < SHORT_STRIDE_BYTES ? REST_TOKENS : 0;
}

static bool match_files(CompareState *walk)
{
    if (are_identical(&walk->answer, &walk->output))
        return true;
    static const char utf8_mark[] = "\xef\xbb\xbf";
    skip_mark(&walk->output, skip_mark(&walk->answer, utf8_mark) ? utf8_mark : "");
    for (;;) {
        try_stride(walk);
        if (!match_spaces(walk))
            return false;
        if (reader_peek(&walk->answer) == READER_END && reader_peek(&walk->output) == READER_END)
            return true;
        note_place(walk);
        if (!match_numbers(walk) && !match_words(walk))
            return false;
    }
}

/* The marks alone are also letters of older encodings, but such text holds no NUL. */
static bool is_utf16(OutputReader *reader)
{
    return (skip_mark(reader, "\xff\xfe") || skip_mark(reader, "\xfe\xff")) &&
           memchr(reader->next, 0, reader->end - reader->next);
}

static bool has_right_tokens(const Comparison *comparison, int answer_fd, int output_fd)
{
    Comparison lenient = *comparison;
    lenient.is_space_sensitive = lenient.is_line_sensitive = lenient.has_presentation_error = false;
    g_autofree char *message = NULL;
    return compare_output(&lenient, answer_fd, output_fd, &message) == VERDICT_AC;
}

/* Clearing its windows would take longer than comparing a usual output. */
static void walk_init(CompareState *walk, const Comparison *comparison, int answer_fd,
                      int output_fd)
{
    walk->comparison = comparison;
    walk->rest_tokens = 0;
    reader_init(&walk->answer, answer_fd);
    reader_init(&walk->output, output_fd);
}

bool compare_locate(const Comparison *comparison, int answer_fd, int output_fd, Mismatch *out)
{
    CompareState walk;
    walk_init(&walk, comparison, answer_fd, output_fd);
    if (match_files(&walk))
        return false;
    *out = walk.place;
    return true;
}

Verdict compare_output(const Comparison *comparison, int answer_fd, int output_fd, char **message)
{
    CompareState walk;
    walk_init(&walk, comparison, answer_fd, output_fd);
    bool is_match = match_files(&walk);

    const OutputReader *failed = walk.answer.read_errno ? &walk.answer : &walk.output;
    if (failed->read_errno) {
        *message =
            g_strdup_printf("cannot read the %s: %s", failed == &walk.answer ? "answer" : "output",
                            g_strerror(failed->read_errno));
        return VERDICT_JE;
    }
    if (is_match)
        return VERDICT_AC;
    if (is_utf16(&walk.answer)) {
        *message = g_strdup("the answer file is in UTF-16; save it as UTF-8");
        return VERDICT_JE;
    }
    *message = mismatch_describe(&walk.place, &walk.answer, &walk.output);
    return comparison->has_presentation_error && has_right_tokens(comparison, answer_fd, output_fd)
               ? VERDICT_PE
               : VERDICT_WA;
}
