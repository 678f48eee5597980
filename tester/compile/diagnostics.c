/* Compilers print one diagnostic after another: some lines of context, a heading, and a body with
 * notes and quoted code. A diagnostic belongs to the file that its heading names. One that belongs
 * to a secret file is dropped whole, since even a heading may quote names and constants. As a
 * second guard, which needs no knowledge of the compiler, no line is shown that holds a secret
 * line. */
#include "tester/compile/diagnostics.h"

#include "shared/base/files.h"
#include "tester/slots/job.h"

#include <string.h>

#define SHORTEST_SECRET_BYTES 8

#define CONTEXT                     \
    "^(?!.*(error|warning|note): )" \
    "(In |  +(inlined )?from |\\S.*?: +([Ii]n |At |(recursively )?required ))"
#define RUST_HEADING "^(error|warning)(\\[\\w+\\])?: "
#define HEADING \
    RUST_HEADING "|^  File \"|^(?!.*: note: )\\S.*?(:\\d|:\\(|\\(\\d[\\d,]*\\) |: undefined ref)"

/* What is kept of an error in a secret file: only phrases in which a compiler names functions and
 * types, and never an expression. */
static const char interface_pattern[] =
    /* The linker and gcc */
    "(undefined reference to|multiple definition of) `[^']*'"
    "|(?<=error: )(too (few|many) arguments to function|no matching function for call to"
    "|conflicting types for|ambiguating new declaration of|redefinition of) ‘.*?’"
    "|(?<=error: )‘(?<called>\\w+)’ was not declared"
    "|(?<=error: )(cannot convert|invalid conversion from) ‘[^\"]*?’ to ‘.*?’"
    /* javac */
    "|(?<=error: )(cannot find symbol|incompatible types: .*|duplicate class: .*"
    "|(method|constructor) \\w+ in class \\S+ cannot be applied to given types"
    "|non-static method .*|unreported exception .*|no suitable method found for .*"
    "|\\S+ has private access in \\S+)"
    "|(?<=^  )(symbol|required|found): .*"
    /* kotlinc */
    "|(?<=error: )(unresolved reference|too many arguments for|no value passed for parameter"
    "|(argument )?type mismatch).*"
    /* rustc */
    "|(?<=\\]: )(cannot find function|this function takes|file not found for module"
    "|unresolved import|mismatched types|no method named|function `\\w+` is private).*"
    "|(?<=[-^] )expected (\\w+ )?`.*`, found .*"
    /* Go */
    "|(?<=\\d: )(undefined: \\S+|(not enough|too many) arguments in call to \\S+|\\w+ redeclared)"
    "|(?<=^\\t)(have|want) \\(.*|as \\S+ value in argument to \\w+"
    /* Free Pascal */
    "|(?<=Error: |Fatal: )(Identifier not found|Wrong number of parameters|Incompatible type"
    "|Can't find unit|Illegal unit name|Call by var for arg).*";

typedef enum { OWNER_UNKNOWN, OWNER_TEAM, OWNER_JURY } Owner;

typedef struct {
    GPtrArray *names[OWNER_JURY + 1]; /* Of files, without folders. */
    GString *texts[OWNER_JURY + 1];   /* Their lines, without blanks. */
    GPtrArray *quoted;                /* Those of the jury's lines that the output has. */
    GString *shown;
    GString *interface; /* The phrases that are kept of the jury's errors. */
    bool has_jury_error;
} DiagnosticFilter;

static void filter_clear(DiagnosticFilter *filter)
{
    for (Owner owner = OWNER_TEAM; owner <= OWNER_JURY; owner++) {
        g_ptr_array_unref(filter->names[owner]);
        g_string_free(filter->texts[owner], true);
    }
    g_ptr_array_unref(filter->quoted);
    g_string_free(filter->shown, true);
    g_string_free(filter->interface, true);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DiagnosticFilter, filter_clear)

static bool matches(const char *pattern, const char *line)
{
    return g_regex_match_simple(pattern, line, G_REGEX_RAW, 0);
}

/* Compilers change tabs and indents when they quote a line. */
static void append_without_blanks(GString *to, const char *text, size_t size_bytes)
{
    for (size_t i = 0; i < size_bytes; i++)
        if (text[i] == '\n' || (text[i] && !g_ascii_isspace(text[i])))
            g_string_append_c(to, text[i]);
}

static bool add_file(DiagnosticFilter *filter, Owner owner, const Sources *sources,
                     const Asset *file, GError **error)
{
    g_autoptr(GBytes) content = file_read(file->path, tool_limits.folder_bytes, error);
    if (!content)
        return false;
    g_autofree char *name = sources_unveil(sources, file->name);
    g_ptr_array_add(filter->names[owner], g_path_get_basename(name));
    append_without_blanks(filter->texts[owner], g_bytes_get_data(content, NULL),
                          g_bytes_get_size(content));
    g_string_append_c(filter->texts[owner], '\n');
    return true;
}

/* A header or a data file of the jury's counts as the team's, once one of those names it. */
static bool add_files(DiagnosticFilter *filter, const Sources *sources, const GPtrArray *languages,
                      const char *output, GError **error)
{
    g_autoptr(GPtrArray) left = g_ptr_array_new();
    g_ptr_array_extend(left, sources->files, NULL, NULL);
    for (guint i = 0; i < left->len;) {
        const Asset *file = left->pdata[i++];
        g_autofree char *base = g_path_get_basename(file->name);
        if (sources_is_the_jurys(sources, file) &&
            (sources_is_secret(languages, base) || !strstr(filter->texts[OWNER_TEAM]->str, base)))
            continue;
        if (!add_file(filter, OWNER_TEAM, sources, file, error))
            return false;
        g_ptr_array_remove_index(left, i - 1);
        i = 0;
    }
    for (guint i = 0; i < left->len; i++) {
        const Asset *file = left->pdata[i];
        g_autofree char *base = g_path_get_basename(file->name);
        /* Data may be large, and is not read without need. */
        if ((sources_is_secret(languages, base) || strstr(output, base)) &&
            !add_file(filter, OWNER_JURY, sources, file, error))
            return false;
    }
    return true;
}

static void find_quoted_lines(DiagnosticFilter *filter, const char *output)
{
    g_autoptr(GString) bare = g_string_new("");
    append_without_blanks(bare, output, strlen(output));
    g_autofree char *text = g_strdup(filter->texts[OWNER_JURY]->str);
    char *rest = text;
    for (const char *line; (line = strsep(&rest, "\n"));)
        if (strlen(line) >= SHORTEST_SECRET_BYTES && strstr(bare->str, line) &&
            !strstr(filter->texts[OWNER_TEAM]->str, line))
            g_ptr_array_add(filter->quoted, g_strdup(line));
}

static bool quotes_secret(const DiagnosticFilter *filter, const char *line)
{
    g_autoptr(GString) bare = g_string_new("");
    append_without_blanks(bare, line, strlen(line));
    for (guint i = 0; i < filter->quoted->len; i++)
        if (strstr(bare->str, filter->quoted->pdata[i]))
            return true;
    return false;
}

static bool names_any(const char *line, const GPtrArray *names)
{
    for (guint i = 0; i < names->len; i++)
        for (const char *at = line; (at = strstr(at, names->pdata[i])); at++)
            if ((at == line || strchr("/ \t\"(:", at[-1])) &&
                strchr(":(\",", at[strlen(names->pdata[i])]))
                return true;
    return false;
}

/* The jury, if it owns any file that these lines name. */
static Owner owner_of(const DiagnosticFilter *filter, char *const *lines, size_t count)
{
    for (Owner owner = OWNER_JURY; owner != OWNER_UNKNOWN; owner--)
        for (size_t i = 0; i < count; i++)
            if (names_any(lines[i], filter->names[owner]))
                return owner;
    return OWNER_UNKNOWN;
}

static void show(DiagnosticFilter *filter, const char *line)
{
    if (!quotes_secret(filter, line))
        g_string_append_printf(filter->shown, "%s\n", line);
}

static void keep_interface(DiagnosticFilter *filter, const char *line)
{
    g_autoptr(GRegex) regex = g_regex_new(interface_pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (quotes_secret(filter, line) || !g_regex_match(regex, line, 0, &match))
        return;
    /* A team's macro can make any of the jury's variables undeclared. */
    g_autofree char *called = g_match_info_fetch_named(match, "called");
    g_autofree char *call = called && *called ? g_strconcat(called, "(", NULL) : NULL;
    g_autofree char *phrase = g_match_info_fetch(match, 0);
    if ((!call || strstr(filter->texts[OWNER_JURY]->str, call)) &&
        !strstr(filter->interface->str, phrase))
        g_string_append_printf(filter->interface, "\n  %s", phrase);
}

typedef struct {
    char *const *lines;
    size_t heading; /* The lines before it are context. */
    size_t count;
} Diagnostic;

static size_t count_context(char *const *lines)
{
    size_t count = 0;
    while (lines[count + 1] && matches(CONTEXT, lines[count]))
        count++;
    return count;
}

/* A note of gcc's may have context too, so context belongs to the line after it. */
static Diagnostic next_diagnostic(char *const *lines)
{
    Diagnostic diagnostic = {lines, count_context(lines), count_context(lines) + 1};
    while (lines[diagnostic.count]) {
        size_t next = diagnostic.count + count_context(lines + diagnostic.count);
        if (matches(HEADING, lines[next]))
            break;
        diagnostic.count = next + 1;
    }
    return diagnostic;
}

/* A heading in a library's header belongs to whoever led there. */
static Owner owner_of_diagnostic(const DiagnosticFilter *filter, Diagnostic diagnostic)
{
    char *const *heading = diagnostic.lines + diagnostic.heading;
    /* rustc names the file in the line below. */
    if (matches(RUST_HEADING, *heading) && heading[1] && matches("^ *--> ", heading[1]))
        heading++;
    Owner owner = owner_of(filter, heading, 1);
    if (!owner)
        owner = owner_of(filter, diagnostic.lines, diagnostic.heading);
    return owner ? owner : owner_of(filter, diagnostic.lines, diagnostic.count);
}

/* The heading then names the team's file, where the macro is, but may hold the jury's text. */
static bool is_in_jurys_macro_call(const DiagnosticFilter *filter, Diagnostic diagnostic)
{
    for (size_t i = diagnostic.heading; i < diagnostic.count; i++)
        if (strstr(diagnostic.lines[i], "note: in expansion of macro") &&
            owner_of(filter, diagnostic.lines + i, 1) == OWNER_JURY)
            return true;
    return false;
}

/* Notes about secret files are left out, each up to the next line that names a team's file. */
static void show_teams(DiagnosticFilter *filter, Diagnostic diagnostic)
{
    bool has_open_context = owner_of(filter, diagnostic.lines, diagnostic.heading) != OWNER_JURY;
    Owner owner = OWNER_TEAM;
    for (size_t i = has_open_context ? 0 : diagnostic.heading; i < diagnostic.count; i++) {
        Owner named = owner_of(filter, diagnostic.lines + i, 1);
        owner = named ? named : owner;
        if (owner == OWNER_TEAM)
            show(filter, diagnostic.lines[i]);
    }
}

static void sum_up_jurys(DiagnosticFilter *filter, Diagnostic diagnostic)
{
    const char *heading = diagnostic.lines[diagnostic.heading];
    if (!matches(HEADING, heading) || matches("[Ww]arning(\\[\\w+\\])?: ", heading))
        return;
    filter->has_jury_error = true;
    for (size_t i = diagnostic.heading; i < diagnostic.count; i++)
        keep_interface(filter, diagnostic.lines[i]);
}

static void filter_lines(DiagnosticFilter *filter, char *const *lines)
{
    Owner last = OWNER_TEAM;
    while (*lines) {
        Diagnostic diagnostic = next_diagnostic(lines);
        lines += diagnostic.count;
        Owner owner = owner_of_diagnostic(filter, diagnostic);
        if (is_in_jurys_macro_call(filter, diagnostic))
            filter->has_jury_error |= !strstr(diagnostic.lines[diagnostic.heading], "warning: ");
        else if (owner == OWNER_JURY)
            sum_up_jurys(filter, diagnostic);
        /* One of rustc's that names no file is a count, or was cut before the name. */
        else if (owner == OWNER_TEAM ||
                 (last == OWNER_TEAM && !matches(RUST_HEADING, diagnostic.lines[0])))
            show_teams(filter, diagnostic);
        last = owner ? owner : last;
    }
}

char *diagnostics_for_team(const char *output, const Sources *sources, const GPtrArray *languages,
                           GError **error)
{
    if (!*output || sources->jury_files->len == 0)
        return g_strdup(output);
    g_auto(DiagnosticFilter) filter = {
        .names = {NULL, g_ptr_array_new_with_free_func(g_free),
                  g_ptr_array_new_with_free_func(g_free)},
        .texts = {NULL, g_string_new(""), g_string_new("")},
        .quoted = g_ptr_array_new_with_free_func(g_free),
        .shown = g_string_new(""),
        .interface = g_string_new(""),
    };
    if (!add_files(&filter, sources, languages, output, error))
        return NULL;
    if (filter.names[OWNER_JURY]->len == 0)
        return g_strdup(output);
    /* With these, a Rust program can compute any message from any file while it is compiled. */
    if (matches("include_(str|bytes)", filter.texts[OWNER_TEAM]->str))
        return g_strdup("In this problem the compiler's messages are not shown for a source that "
                        "has include_str or include_bytes.");
    find_quoted_lines(&filter, output);
    g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
    filter_lines(&filter, lines);
    if (filter.has_jury_error)
        g_string_append_printf(filter.shown,
                               "The jury's code does not compile with yours. Check the names and "
                               "types of your functions against the statement.%s",
                               filter.interface->str);
    return g_strdup(g_strchomp(filter.shown->str));
}
