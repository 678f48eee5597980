#include "tester/check/mismatch.h"

#include "shared/base/text.h"

#include <inttypes.h>

enum { EXCERPT_BYTES = 32, LEAD_IN_BYTES = 20, MAX_CONTINUATION_BYTES = 3 };

static const char *const space_names[] = {
    [' '] = "a space",      ['\t'] = "a tab",          ['\n'] = "a line break",
    ['\f'] = "a form feed", ['\v'] = "a vertical tab", ['\r'] = "a carriage return",
};

static bool continues_character(int byte)
{
    return (byte & 0xc0) == 0x80;
}

/* Quotes a token from some way in, cutting it only between UTF-8 characters. */
static char *quote_token(OutputReader *reader, int64_t offset, int64_t hidden_bytes)
{
    reader_seek(reader, offset + hidden_bytes);
    for (int i = 0; hidden_bytes > 0 && i < MAX_CONTINUATION_BYTES; i++)
        reader->next += continues_character(reader_peek(reader));

    char excerpt[EXCERPT_BYTES + MAX_CONTINUATION_BYTES];
    size_t size_bytes = 0;
    while (size_bytes < sizeof excerpt && !ends_token(reader_peek(reader)) &&
           (size_bytes < EXCERPT_BYTES || continues_character(*reader->next)))
        excerpt[size_bytes++] = (char)*reader->next++;

    g_autofree char *safe = text_defuse(excerpt, (gssize)size_bytes, TEXT_ONE_LINE);
    return g_strdup_printf("\"%s%s%s\"", hidden_bytes > 0 ? "…" : "", safe,
                           ends_token(reader_peek(reader)) ? "" : "…");
}

static char *name_what_is_at(OutputReader *reader, int64_t offset, int64_t shared_bytes)
{
    int byte = reader_byte_at(reader, offset);
    if (byte == READER_END)
        return g_strdup("the end of the output");
    if (is_space(byte))
        return g_strdup(space_names[byte]);
    return quote_token(reader, offset,
                       shared_bytes < EXCERPT_BYTES ? 0 : shared_bytes - LEAD_IN_BYTES);
}

char *mismatch_describe(const Mismatch *mismatch, OutputReader *answer, OutputReader *output)
{
    bool has_output_ended = reader_byte_at(output, mismatch->output_offset) == READER_END;
    /* Lines are counted only now, so that a right output never pays for it. */
    int64_t line = 1 + (has_output_ended ? reader_lines_before(answer, mismatch->answer_offset)
                                         : reader_lines_before(output, mismatch->output_offset));
    g_autofree char *expected =
        name_what_is_at(answer, mismatch->answer_offset, mismatch->shared_bytes);
    g_autofree char *found =
        name_what_is_at(output, mismatch->output_offset, mismatch->shared_bytes);
    return g_strdup_printf("line %" PRId64 ": expected %s, found %s", line, expected, found);
}
