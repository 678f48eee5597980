#include "console/ui/panes/try_report.h"

#include "console/ui/panes/excerpt.h"

#include <string.h>

bool try_ran_nothing(const Wire__RunDetail *result)
{
    return result->run->verdict == VERDICT_AC && result->n_tests == 0;
}

Phrase try_outcome(const Wire__Submit *asked, const Wire__RunDetail *result)
{
    Verdict verdict = result->run->verdict;
    unsigned passed = 0;
    for (size_t i = 0; i < result->n_tests; i++)
        passed += result->tests[i]->verdict == VERDICT_AC;
    if (try_ran_nothing(result))
        return phrase_of(TONE_WAITING, _("Nothing was run: there is no sample to try it on"));
    if (verdict == VERDICT_AC && asked->has_input)
        return phrase_of(TONE_GOOD, _("It ran. Check its output yourself"));
    if (verdict == VERDICT_AC)
        return phrase_of(TONE_GOOD, _("The samples pass. The real tests are harder"));
    Phrase words = words_for_verdict(verdict);
    if (asked->has_input || result->n_tests == 0)
        return words;
    return phrase_of(words.tone, _("%s. Samples passed: %u of %zu"), words.text, passed,
                     result->n_tests);
}

/* Cuts the next line, with its end, off the text. */
static ProtobufCBinaryData take_line(ProtobufCBinaryData *text)
{
    const uint8_t *end = text->len ? memchr(text->data, '\n', text->len) : NULL;
    ProtobufCBinaryData line = {end ? (size_t)(end - text->data) + 1 : text->len, text->data};
    if (line.len)
        *text = (ProtobufCBinaryData){text->len - line.len, text->data + line.len};
    return line;
}

/* For a space, a tab or the end of a line; else NULL. */
static const char *sign_of_blank(uint8_t byte)
{
    bool is_utf8 = g_get_charset(NULL);
    if (byte == ' ')
        return is_utf8 ? "·" : "_";
    if (byte == '\n')
        return is_utf8 ? "¶" : "$";
    return byte == '\t' ? "→" : NULL;
}

static void write_visibly(Page *page, Style style, ProtobufCBinaryData line)
{
    size_t start = 0;
    for (size_t i = 0; i <= line.len; i++) {
        const char *sign = i < line.len ? sign_of_blank(line.data[i]) : "";
        if (!sign)
            continue;
        if (i > start)
            page_quote(page, style, (const char *)line.data + start, (gssize)(i - start));
        page_quote(page, STYLE_KEY, sign, -1);
        start = i + 1;
    }
}

static void write_line(Page *page, int64_t number, bool differs, ProtobufCBinaryData line)
{
    page->indent = 0;
    page_write(page, differs ? STYLE_BAD : STYLE_FAINT, "%c%3d  ", differs ? '!' : ' ',
               (int)number);
    page->indent = page->column;
    write_visibly(page, differs ? STYLE_BAD : STYLE_PLAIN, line);
    page_break(page);
    page->indent = 0;
}

static const Wire__Excerpt *or_empty(const Wire__Excerpt *excerpt)
{
    static const Wire__Excerpt empty = WIRE__EXCERPT__INIT;
    return excerpt ? excerpt : &empty;
}

static void write_caveat(Page *page, const Wire__Excerpt *excerpt)
{
    if (excerpt->size_bytes == 0)
        page_write(page, STYLE_FAINT, " %s\n", _("(nothing was printed)"));
    else if (!excerpt_is_whole(excerpt))
        page_write(page, STYLE_WAITING, _(" (only a part of %s)\n"),
                   format_size(excerpt->size_bytes).text);
}

static void write_alone(Page *page, const Wire__Excerpt *output)
{
    page_rule(page, _("Your output"));
    ProtobufCBinaryData rest = output->head;
    for (int64_t number = output->skipped_lines + 1; rest.len > 0; number++)
        write_line(page, number, false, take_line(&rest));
    write_caveat(page, output);
}

/* False where an excerpt was cut, so that nothing can be said of what follows. */
static bool is_known(ProtobufCBinaryData rest, const Wire__Excerpt *excerpt)
{
    return rest.len > 0 ||
           excerpt->skipped_bytes + (int64_t)excerpt->head.len >= excerpt->size_bytes;
}

static void write_comparison(Page *page, const Wire__Excerpt *answer, const Wire__Excerpt *output)
{
    excerpt_write_titles(page, _("Expected"), _("Your output"));
    int left_width = (page->width - 1) / 2;
    ProtobufCBinaryData expected = answer->head;
    ProtobufCBinaryData actual = output->head;
    for (int64_t i = 1;
         is_known(expected, answer) && is_known(actual, output) && expected.len + actual.len > 0;
         i++) {
        g_autoptr(Page) left = page_new(left_width);
        g_autoptr(Page) right = page_new(page->width - 1 - left_width);
        ProtobufCBinaryData a = take_line(&expected);
        ProtobufCBinaryData b = take_line(&actual);
        bool are_whole = is_known(expected, answer) && is_known(actual, output);
        size_t common = MIN(a.len, b.len);
        bool differs =
            (are_whole && a.len != b.len) || (common > 0 && memcmp(a.data, b.data, common) != 0);
        if (a.len > 0)
            write_line(left, answer->skipped_lines + i, differs, a);
        if (b.len > 0)
            write_line(right, output->skipped_lines + i, differs, b);
        page_beside(page, (Page *[]){left, right}, 2, "│");
    }
    write_caveat(page, excerpt_is_whole(answer) || !output->size_bytes ? output : answer);
}

static void write_stream(Page *page, const char *title, const Wire__Excerpt *excerpt)
{
    if (or_empty(excerpt)->size_bytes == 0)
        return;
    page_rule(page, title);
    page->indent = 1;
    excerpt_write(page, excerpt);
    page->indent = 0;
}

static void write_test(Page *page, const Wire__Submit *asked, const Wire__TestResult *test,
                       size_t number)
{
    bool has_passed = test->verdict == VERDICT_AC;
    Phrase result = words_for_verdict(test->verdict);
    if (has_passed)
        result = phrase_of(TONE_GOOD, asked->has_input ? _("It ran") : _("Passed"));
    page_write(page, (Style)result.tone | STYLE_STRONG, "%c ", tone_sign(result.tone));
    page_write(page, STYLE_STRONG, asked->has_input ? _("Your input: ") : _("Sample %zu: "),
               number);
    page_write(page, (Style)result.tone | STYLE_STRONG, "%s", result.text);
    page_write(page, STYLE_PLAIN, " · %s · %s\n", format_seconds(test->cpu_ms).text,
               format_size(test->memory_kib * KIB).text);
    if (!has_passed && words_for_meaning(test->verdict))
        page_write(page, STYLE_PLAIN, "  %s\n", words_for_meaning(test->verdict));
    if (!has_passed && *test->message)
        page_write(page, STYLE_FAINT, "  %s\n", test->message);
    if (has_passed && !asked->has_input)
        return;
    if (!asked->has_input && !test->input && !test->output) {
        page_write(page, STYLE_FAINT, "  %s\n", _("The output is not shown for this problem."));
        return;
    }
    write_stream(page, _("Input"), test->input);
    if (asked->has_input || or_empty(test->answer)->size_bytes == 0)
        write_alone(page, or_empty(test->output));
    else
        write_comparison(page, test->answer, or_empty(test->output));
    write_stream(page, _("Error output"), test->errors);
    page_gap(page);
}

int try_write_report(Page *page, const Wire__Submit *asked, const Wire__RunDetail *result)
{
    int first_failure = -1;
    for (size_t i = 0; i < result->n_tests; i++) {
        if (first_failure < 0 && result->tests[i]->verdict != VERDICT_AC)
            first_failure = page_height(page);
        write_test(page, asked, result->tests[i], i + 1);
    }
    if (result->run->verdict == VERDICT_JE)
        page_write(page, STYLE_PLAIN, "%s", words_for_meaning(VERDICT_JE));
    if (*result->compiler_output) {
        page_gap(page);
        page_rule(page, _("Compiler"));
        page_quote(page, STYLE_PLAIN, result->compiler_output, -1);
    }
    return MAX(first_failure, 0);
}
