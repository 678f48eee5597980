/* Packages of the BOCA contest system. They have a script for each language in limits/, compare/,
 * compile/ and run/, named by the language's ending. */
#include "shared/package/formats.h"

#include "shared/base/keys.h"
#include "shared/package/programs.h"
#include "shared/package/reader.h"
#include "shared/package/statement.h"
#include "shared/package/test_files.h"
#include "shared/problem/language.h"

#include <string.h>

/* ---- The compile and run scripts of a BOCA package. Agon runs neither, so it must know that they
 * only build a submission and run it on a test, as BOCA's own do. */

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

/* Reports the first line of the script that does more. */
static void boca_script_check(const Reader *reader, const char *name, const char *text)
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

/* ---- The package. */

#define INFO_FILE "description/problem.info"
#define LARGEST_SCRIPT_BYTES (64 * MIB)

bool boca_package_is_at(Reader *reader)
{
    return reader_has(reader, INFO_FILE);
}

typedef struct {
    char *name;
    char *statement_file;
} Info;

static const Key info_keys[] = {
    {"fullname", KEY_LINE(Info, name)},
    {"descfile", KEY_LINE(Info, statement_file)},
    {"basename", KEY_IGNORED}, /* What BOCA's scripts call a submission's class or executable. */
    {0},
};

static void read_description(Reader *reader)
{
    g_autoptr(Document) document = reader_assignments(reader, INFO_FILE);
    Info info = {0};
    if (document)
        keys_read(document->root, info_keys, &info);
    if (info.name) {
        g_free(reader->problem->name);
        reader->problem->name = info.name;
    }
    g_autofree char *file = info.statement_file;
    g_autofree char *path = file ? g_strconcat("description/", name_base(file), NULL) : NULL;
    bool is_there = path && reader_has(reader, path);
    g_free(statement_read_files(reader, &(StatementFile){path, "", NULL}, is_there));
}

static bool are_alike(const Reader *reader, const char *first, const char *second)
{
    g_autoptr(GBytes) a = reader_bytes(reader, first, LARGEST_SCRIPT_BYTES);
    g_autoptr(GBytes) b = reader_bytes(reader, second, LARGEST_SCRIPT_BYTES);
    return !a || !b || g_bytes_equal(a, b);
}

/* The first script that is named by an ending of the language's, or NULL. */
static const char *script_for(char *const *scripts, const Language *language)
{
    for (; language && *scripts; scripts++) {
        g_autofree char *source = g_strconcat("a.", name_base(*scripts), NULL);
        if (language_owns_file(language, source))
            return *scripts;
    }
    return NULL;
}

/* It stands for the languages that have none of their own. */
static const char *main_script(const Reader *reader, char *const *scripts)
{
    const char *script = script_for(scripts, language_find(reader->languages, "cpp"));
    return script ? script : scripts[0];
}

static Program *read_script(const Reader *reader, const char *name)
{
    g_autofree char *shown = g_utf8_make_valid(name, -1);
    Program *script = program_new(shown);
    script->language = g_strdup("scripts");
    Asset *file = reader_asset(reader, name, "run");
    if (file)
        g_ptr_array_add(script->files, file);
    return script;
}

static void add_limits_step(const Reader *reader, const char *script, const char *language)
{
    Pending *pending = reader->problem->pending;
    pending_add(pending, PENDING_LIMITS, pending_keep(pending, read_script(reader, script)))
        ->language = g_strdup(language);
}

/* C++ may have both limits/cc and limits/cpp. */
static void report_second_limits(const Reader *reader, char *const *scripts)
{
    for (size_t i = 0; scripts[i]; i++) {
        g_autofree char *source = g_strconcat("a.", name_base(scripts[i]), NULL);
        const char *used =
            script_for(scripts, language_guess(reader->languages, (const char *[]){source, NULL}));
        if (used && !are_alike(reader, used, scripts[i]))
            reader_warn(reader, scripts[i],
                        "this differs from %s, which is used for the same language; remove one of "
                        "the two",
                        used);
    }
}

static void read_limits(Reader *reader)
{
    g_auto(GStrv) scripts = reader_list(reader, "limits");
    const char *common = main_script(reader, scripts);
    if (!common)
        return;
    report_second_limits(reader, scripts);
    for (guint i = 0; i < reader->languages->len; i++) {
        const Language *language = reader->languages->pdata[i];
        const char *own = script_for(scripts, language);
        if (own && !are_alike(reader, own, common))
            add_limits_step(reader, own, language->id);
    }
    add_limits_step(reader, common, NULL);
    reader->problem->limits.memory_kib = 0;
    reader->problem->limits.output_bytes = 0;
}

static void read_checker(Reader *reader)
{
    g_auto(GStrv) scripts = reader_list(reader, "compare");
    const char *common = main_script(reader, scripts);
    if (!common) {
        reader_error(reader, "compare", "there is no compare script; copy BOCA's own here");
        return;
    }
    for (size_t i = 0; scripts[i]; i++)
        if (!are_alike(reader, scripts[i], common))
            reader_error(reader, scripts[i],
                         "Agon does not support a compare script for each language; make this one "
                         "the same as %s",
                         common);
    reader->problem->protocol = PROTOCOL_BOCA;
    g_ptr_array_add(reader->problem->validators, read_script(reader, common));
}

static void read_tests(Reader *reader)
{
    g_auto(GStrv) inputs = reader_list(reader, "input");
    for (size_t i = 0; inputs[i]; i++) {
        g_autofree char *answer = g_strconcat("output/", name_base(inputs[i]), NULL);
        if (g_str_has_suffix(inputs[i], ".link")) {
            reader_error(reader, inputs[i],
                         "this only names a test on a BOCA server; put the test in its place");
            continue;
        }
        TestFiles files = {name_base(inputs[i]), inputs[i], answer, .arguments = (char *[]){NULL}};
        test_files_add(reader, &files);
    }
    if (!inputs[0])
        reader_error(reader, "input",
                     "there are no tests; add input/NAME and output/NAME for each");
}

static void report_lone_answers(Reader *reader)
{
    g_auto(GStrv) answers = reader_list(reader, "output");
    for (size_t i = 0; answers[i]; i++) {
        g_autofree char *input = g_strconcat("input/", name_base(answers[i]), NULL);
        if (!reader_has(reader, input))
            reader_warn(reader, answers[i], "this is not used; add %s, or remove it", input);
    }
}

static void check_scripts(Reader *reader, const char *folder)
{
    g_auto(GStrv) scripts = reader_list(reader, folder);
    for (size_t i = 0; scripts[i]; i++) {
        g_autoptr(GBytes) script = reader_bytes(reader, scripts[i], LARGEST_SCRIPT_BYTES);
        if (script)
            boca_script_check(reader, scripts[i], g_bytes_get_data(script, NULL));
    }
}

/* The scripts in tests/ only try a BOCA server's compilers. */
static void report_other_files(Reader *reader)
{
    static const char *const known[] = {"description", "input", "output", "limits",      "compare",
                                        "compile",     "run",   "tests",  "submissions", NULL};
    g_auto(GStrv) names = reader_list(reader, "");
    for (size_t i = 0; names[i]; i++)
        if (!g_strv_contains(known, names[i]))
            reader_warn(reader, names[i],
                        "this is no part of a BOCA package, so it is not used and no script can "
                        "reach it; remove it");
}

void boca_package_read(Reader *reader)
{
    read_description(reader);
    read_limits(reader);
    read_checker(reader);
    read_tests(reader);
    report_lone_answers(reader);
    check_scripts(reader, "compile");
    check_scripts(reader, "run");
    report_other_files(reader);
    if (reader_has(reader, "compile") || reader_has(reader, "run"))
        reader_warn(reader, "",
                    "its compile and run scripts are not used; languages.yaml says how programs "
                    "are built and run");
    programs_read_solutions(reader, LABELS_STRICT);
}
