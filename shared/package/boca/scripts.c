#include "shared/package/boca/scripts.h"

#include <string.h>

#define FILTER "\\b(sed|awk|e?grep|tr|sort|head|tail|cut)\\b"
#define TEST_FILE "(stdin0|stdout0|\\$2\\b)"

/* Patterns for a line, each with what it asks for. The first that fits counts. */
static const struct {
    const char *pattern;
    Severity severity;
    const char *feature;
} signs[] = {
    {"interactor|\\bmkfifo\\b|\\brunpipe\\b", SEVERITY_ERROR, "an interactor"},
    {"^(?!\\s*echo "
     "[^|>]*$).*(?<![\\w*$}.])(?!(Main|run)\\.)[-\\w]+\\.(c|cc|cpp|h|hpp|java|py|kt|pas|a|so|o)\\b",
     SEVERITY_ERROR, "a file of the jury's, such as a grader,"},
    {"<<(?!.*(compileit|runit)\\.sh)", SEVERITY_ERROR, "a file of the jury's, such as a grader,"},
    {"\\b(cp|mv|ln) +(-\\w+ +)*\"?(\\$2|stdin0)\"? +(?!\"?stdin0)", SEVERITY_ERROR,
     "a named input file"},
    {">+ *stdout0|\\b(cp|mv|ln) .* stdout0\\b", SEVERITY_ERROR, "a named output file"},
    {FILTER ".*" TEST_FILE "|" TEST_FILE ".*\\|\\s*" FILTER, SEVERITY_ERROR,
     "a filter on the input or the output"},
    {FILTER " [^|]*\\$\\{?(name|1)\\b", SEVERITY_ERROR, "a rule on the submission's source"},
    {"stdin0 .*\\./run\\.exe +(?!\\d?[<>])[-\\w\"$]", SEVERITY_ERROR,
     "arguments for the submission"},
    {"\\$\\{?cc\\b.* -(l(?!m\\b|pthread\\b)\\w|include\\b)", SEVERITY_ERROR, "a library"},
    {"\\$\\{?cc\\b.* -D(?!ONLINE_JUDGE\\b)", SEVERITY_WARNING, "a macro"},
};

/* What BOCA's own scripts call, and the compilers and interpreters that a jury may add. */
static const char usual_commands[] =
    "^(.*/)?(\\[\\[?|:|EOF|fi|done|esac|for|exit|let|set|export|local|umask|ulimit|test|true|false|"
    "echo|printf|read|id|which|command|pwd|cd|ls|rm|mkdir|touch|chown|chmod|chroot|u?mount|cp|mv|"
    "cat|"
    "unzip|file|find|basename|dirname|expr|bc|grep|sed|cut|safeexec(\\.exe)?|(compile|run)it\\.sh|"
    "run\\.exe|gcc|g\\+\\+|fpc|javac?|jar|kotlinc?|(python|pypy)[\\d.]*|rustc|go|node)$";

static char *replace(const char *pattern, const char *text, const char *replacement)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(regex, text, -1, 0, replacement, 0, NULL);
}

/* A command whose name is in a variable, as "$cc" is, passes. Caller frees. */
static char *find_unusual_command(const char *line)
{
    g_autofree char *unquoted =
        replace("\"(\\\\.|[^\"\\\\])*+\"|'[^']*+'|\\$\\{[^}]*+\\}|\\(\\([^)]*+\\)\\)", line, "$");
    g_autoptr(GRegex) regex =
        g_regex_new("(?:^|[|;]|&&|\\$\\(|=\\\\?`)\\s*+(?:(?:if|then|elif|else|while|do|exec|time|!|"
                    "\\{)(?:\\s++|$)|"
                    "\\w+=(?:[^\\s`$]|\\$(?!\\())*+\\s++)*+([\\w./][-\\w./+]*+)(?![=)(])",
                    G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, unquoted, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *command = g_match_info_fetch(match, 1);
        if (!g_regex_match_simple(usual_commands, command, G_REGEX_RAW, 0))
            return g_steal_pointer(&command);
    }
    return NULL;
}

/* False after an error. */
static bool check_line(const Reader *reader, const char *path, unsigned number, const char *line)
{
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++) {
        if (!g_regex_match_simple(signs[i].pattern, line, G_REGEX_RAW, 0))
            continue;
        findings_add(reader->findings, signs[i].severity, path, number,
                     "Agon does not support %s in a BOCA run script or compile script; use the "
                     "problem's ICPC or Polygon package, or the plain form",
                     signs[i].feature);
        return signs[i].severity != SEVERITY_ERROR;
    }
    g_autofree char *command = find_unusual_command(line);
    if (command)
        findings_error(reader->findings, path, number,
                       "this calls %s, but Agon only builds a submission and runs it on a test; "
                       "remove the line if it changes no verdict, or else use the plain form",
                       command);
    return !command;
}

void boca_script_check(const Reader *reader, const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(reader->path, name, NULL);
    if (!g_regex_match_simple("\\A(?!\\x7fELF|#!(?!.*sh\\b))", text, G_REGEX_RAW, 0)) {
        reader_error(
            reader, name,
            "this is not a shell script, so Agon cannot tell what it does; remove it if it "
            "only builds or runs a submission");
        return;
    }
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (unsigned i = 0; lines[i]; i++) {
        g_autofree char *code = replace("(^|\\s)#.*|\\r", lines[i], "");
        if (*code && !check_line(reader, path, i + 1, code))
            return;
    }
}
