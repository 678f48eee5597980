/* Where a runtime allows it, the status is changed, since no text that a team prints can fake that.
 * Nor is a checker mistaken for a crashed one if it catches an error, prints it, and exits with 1.
 */
#include "tester/check/crash.h"

#include "tester/slots/job.h"

#define PYTHON_HOOK "sitecustomize.py"

const char *const crash_environment[] = {
    "PYTHONPATH=.",
    /* Perl's die exits with errno. The option takes no spaces, and runs code only after -M. */
    "PERL5OPT=-M-strict;$SIG{__DIE__}=sub{$!=3}",
    "NODE_OPTIONS=--abort-on-uncaught-exception",
    "GOTRACEBACK=crash",
    NULL,
};

Asset *crash_hook_write(const CheckerRun *checker_run, GError **error)
{
    static const char hook[] =
        "import os, sys, threading\n"
        "def fail(*exception):\n"
        "    sys.__excepthook__(*exception)\n"
        "    sys.stderr.flush()\n"
        "    os._exit(3)\n"
        "sys.excepthook = fail\n"
        "threading.excepthook = lambda e: e[0] is SystemExit or fail(e[0], e[1], e[2])\n";
    g_autofree char *path = g_build_filename(checker_run->folder, PYTHON_HOOK, NULL);
    return g_file_set_contents_full(path, hook, -1, G_FILE_SET_CONTENTS_NONE, 0644, error)
               ? asset_new(PYTHON_HOOK, path)
               : NULL;
}

/* Each report starts a line, and its group is the part that only the runtime would print. */
static const struct {
    const char *command; /* In a language's compile or run command; NULL for run scripts alone. */
    const char *report;
} reports[] = {
    /* After an exception in another thread than the first, the status is even 0. */
    {"java", "(Exception in thread) .*\\n(?:.*\\n){0,3}?\\s+at "},
    {"java", "(Error: Could not find or load main class|Error occurred during initialization)"},
    {"fpc", "(Runtime error \\d+ at) \\$\\w+\\n +\\$"},
    {"swipl", "(ERROR: -g) .*(?<!: false)$"},
    {"perl", "(BEGIN failed--compilation aborted) at "},
    {"ruby", "\\S+(:\\d+:in) [`'].*Error\\)$"},
    /* A shell goes on after a missing command, so any status may follow. */
    {NULL, "\\S*(/[^/\\s]+: (?:line )?\\d+:) (?:\\S+: (?:command )?not found$|[Ss]yntax error)"},
    {NULL, "\\S+(: can't open file) "},
};

/* testlib's words for a verdict. What follows them may quote the team. */
#define VERDICT_WORDS "wrong answer|wrong output format|unexpected eof"

/* A language without endings is that of run scripts, which may start any runtime. */
static bool may_use(const Language *language, const char *command)
{
    if (!language->extensions[0])
        return true;
    return command && (g_strcmp0(language->run[0], command) == 0 ||
                       g_strcmp0(language->compile[0], command) == 0);
}

/* A checker that quotes the output may have changed its white space. */
static bool is_in_output(const CheckerRun *checker_run, const char *text)
{
    g_autoptr(GMappedFile) output =
        checker_run->output_path ? g_mapped_file_new(checker_run->output_path, false, NULL) : NULL;
    if (!output || g_mapped_file_get_length(output) == 0)
        return false;
    g_autofree char *escaped = g_regex_escape_string(text, -1);
    g_auto(GStrv) words = g_strsplit(escaped, " ", -1);
    g_autofree char *pattern = g_strjoinv("\\s++", words);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    return g_regex_match_full(regex, g_mapped_file_get_contents(output),
                              (gssize)g_mapped_file_get_length(output), 0, 0, NULL, NULL);
}

static bool has_report(const CheckerRun *checker_run, const char *report)
{
    g_autofree char *tail = capture_tail(checker_run->streams_fd, 256 * KIB);
    g_autofree char *pattern = g_strconcat("^(?:" VERDICT_WORDS "|", report, ")", NULL);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *sign =
        g_regex_match(regex, tail, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
    return sign && *sign && !is_in_output(checker_run, sign);
}

bool crash_is_reported(const CheckerRun *checker_run)
{
    for (size_t i = 0; i < G_N_ELEMENTS(reports); i++)
        if (may_use(checker_run->language, reports[i].command) &&
            has_report(checker_run, reports[i].report))
            return true;
    return false;
}
