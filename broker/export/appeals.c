#include "broker/export/appeals.h"

#include "broker/export/formats.h"
#include "shared/base/print.h"
#include "shared/base/text.h"

#include <string.h>

static void add_line(GString *report, const char *format, ...) G_GNUC_PRINTF(2, 3);
static void add_line(GString *report, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *line = text_defuse(text, -1, TEXT_ONE_LINE);
    g_string_append_c(g_string_append(report, g_strchomp(line)), '\n');
}

/* Each line is marked, so that none can pass for the report's own. */
static void add_quotation(GString *report, const char *text)
{
    g_autofree char *defused = text_defuse(text, -1, TEXT_LINES);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(defused), "\n", -1);
    for (size_t i = 0; lines[i]; i++)
        g_string_append_printf(report, "    | %s\n", lines[i]);
}

static void add_test(GString *report, const Wire__TestResult *test)
{
    const char *verdict = verdict_words(test->verdict);
    if (*test->name)
        add_line(report, "  Test %-4u %-22s %9s %10s  %s", test->test + 1, verdict,
                 format_seconds(test->cpu_ms).text, format_size(test->memory_kib * KIB).text,
                 test->name);
    else
        add_line(report, "  Test %-4u %s", test->test + 1, verdict);
    add_quotation(report, test->message);
}

static void add_judging(GString *report, const Wire__RunDetail *detail)
{
    static const char *const remarks[] = {[WIRE__COUNTING__LATE] = " (late)",
                                          [WIRE__COUNTING__IGNORED] = " (ignored by the jury)",
                                          [WIRE__COUNTING__PRACTICE] = " (practice)"};
    const Wire__Run *run = detail->run;
    add_line(report, "  %s%s%s%s%s%s",
             run->verdict ? verdict_words(run->verdict) : "Not judged yet",
             run->has_score ? ", score " : "", run->has_score ? format_score(run->score).text : "",
             run->is_samples_only ? " (samples only)" : "",
             run->is_overridden ? " (set by the jury)" : "",
             remarks[run->counting] ? remarks[run->counting] : "");
    add_quotation(report, detail->compiler_output);
    for (size_t i = 0; i < detail->n_tests; i++)
        add_test(report, detail->tests[i]);
}

/* A team knows its own verdicts during the freeze, but here they lie beside everyone's. */
static bool is_frozen_out(const Wire__Contest *contest, const Wire__Run *run)
{
    return contest->are_rows_frozen &&
           (run->contest_ms >= contest->freeze_contest_ms || contest->scoring == SCORING_OLYMPIAD);
}

/* A relative path that stays in its folder, and that any system can unpack. Caller frees. */
static char *tame_path(const char *path)
{
    char *tame = text_defuse(path, -1, TEXT_ONE_LINE);
    g_strdelimit(tame, "\\:*?\"<>|", '_');
    for (char *at = tame; *at; at++)
        if ((at == tame || at[-1] == '/') && (strchr("/-", *at) || g_str_has_prefix(at, "..")))
            *at = '_';
    return tame;
}

static void add_run(ArchiveWriter *writer, const char *team_folder, const Wire__Contest *contest,
                    const Wire__RunDetail *detail, GString *report)
{
    const Wire__Run *run = detail->run;
    add_line(g_string_append_c(report, '\n'), "Run %u: problem %s, at %s, in %s", run->id,
             run->problem, format_clock(run->contest_ms).text, run->language);
    for (size_t i = 0; i < detail->n_sources; i++) {
        const Wire__Source *source = detail->sources[i];
        g_autofree char *wild = g_strdup_printf("%u-%s/%s", run->id, run->problem, source->name);
        g_autofree char *name = tame_path(wild);
        /* Two names may be tamed alike. */
        g_autofree char *path = i > 0 && !g_str_equal(name, wild)
                                    ? g_strdup_printf("%s/%s.%zu", team_folder, name, i)
                                    : g_strdup_printf("%s/%s", team_folder, name);
        archive_writer_add(writer, path, source->content.data, source->content.len);
    }
    if (is_frozen_out(contest, run))
        add_line(report, "  Hidden until the thaw");
    else
        add_judging(report, detail);
}

static void add_team(ArchiveWriter *writer, const char *folder, const Results *results,
                     const Wire__Row *row)
{
    const Member *team = results_team(results, row);
    g_autofree char *team_folder = g_build_filename(folder, row->team, NULL);
    g_autoptr(GString) report = g_string_new(NULL);
    add_line(report, "%s", results->contest->name);
    add_line(report, "%s (%s): %u run%s", row->name, row->team, team->runs->len,
             text_plural(team->runs->len));
    for (guint i = 0; i < team->runs->len; i++) {
        g_autoptr(Arena) arena = arena_new();
        Audience audience = results_audience(results, arena);
        audience.member = results->view == STANDINGS_PUBLIC ? team : audience.member;
        add_run(writer, team_folder, results->contest,
                audience_run_detail(&audience, team->runs->pdata[i]), report);
    }
    g_autofree char *path = g_build_filename(team_folder, "report.txt", NULL);
    archive_writer_add(writer, path, report->str, report->len);
}

void appeals_add(ArchiveWriter *writer, const char *folder, const Results *results)
{
    for (guint i = 0; i < results->placings->len; i++)
        add_team(writer, folder, results, g_array_index(results->placings, Placing, i).item);
}

bool appeals_write(const Results *results, Output *output, GError **error)
{
    g_autoptr(ArchiveWriter) writer = archive_writer_new(output);
    appeals_add(writer, "", results);
    if (results->view == STANDINGS_PUBLIC && results->contest->phase != PHASE_ANALYSIS)
        print_note(
            "Each report tells what its team may know. For every test, with its time and the "
            "checker's words, begin the analysis or add --unfrozen.");
    /* Nothing was written to the store, but this reports a read that failed. */
    return store_commit(results->ledger->store, error) && archive_writer_finish(writer, error);
}
