/* gcc takes a precompiled header only as the very first thing in a source, so the whole opening
 * goes into one. Two things then differ from a plain compile. The header does not carry on the
 * options that its pragmas set; and it does carry on macros, such as __AVX2__, that those pragmas
 * define too late for a plain C++ source to see. So the header undoes its pragmas at its end, and a
 * second one restores the macros and repeats the pragmas. */
#include "tester/compile/opening.h"

#include <string.h>

#define HEADER "opening.h"
#define SEQUEL "sequel.h"
#define WHOLE_LIBRARY "#include <bits/stdc++.h>\n"
#define MAX_DIRECTIVES 64

/* One piece of an opening. Anything subtle, such as a backslash that joins lines, ends it. */
static const char piece_pattern[] =
    "(?(DEFINE) (?<remark> //[^\\\\\\r\\n]*+ ) (?<end> [ \\t]*+ (?&remark)? \\r?\\n ) )"
    "  \\A\\xef\\xbb\\xbf | (?&end) | [ \\t]++ | /\\* (?: [^*\\r] | \\r\\n | \\*(?![/\\\\]) )*+ "
    "\\*/"
    "| \\#[ \\t]* (?: include [ \\t]* (?<header> < (?:[\\w+-]++/)* [\\w+-]++ (?:\\.h|\\.hpp)? > )"
    "  | (?<pragma> pragma [ \\t]+ GCC [ \\t]+ (?:optimiz|target) [\\w \\t(),\"=.+-]{0,400}+ )"
    "  | (?<macro> (?:define|undef) [ \\t] [\\w \\t(),+-]{0,400}+ ) ) (?&end)";

/* Those that gcc's pop_options leaves as `#pragma GCC optimize` has set them. */
static const char *const option_macros[] = {
    "__OPTIMIZE__",         "__OPTIMIZE_SIZE__",    "__FAST_MATH__",       "__FINITE_MATH_ONLY__",
    "__NO_MATH_ERRNO__",    "__SUPPORT_SNAN__",     "__RECIPROCAL_MATH__", "__NO_SIGNED_ZEROS__",
    "__NO_TRAPPING_MATH__", "__ASSOCIATIVE_MATH__", "__ROUNDING_MATH__",
};

/* Code that the usual pragmas change, and the macros that they define. */
static const char witness[] =
    "#define SPELL(...) #__VA_ARGS__\n"
    "#define EXPAND(...) SPELL(__VA_ARGS__)\n"
    "const char *witness_macros = EXPAND(__LINE__ __OPTIMIZE__ __OPTIMIZE_SIZE__ __NO_INLINE__\n"
    "    __FAST_MATH__ __GCC_IEC_559 __SSE4_2__ __POPCNT__ __AVX__ __AVX2__ __FMA__ __BMI2__);\n"
    "float witness_floats[999];\n"
    "static float witness_term(int i) { return witness_floats[i] / 3 + __builtin_popcount(i); }\n"
    "float witness_sum(int n) { float s = 0; while (n--) s += witness_term(n); return s; }\n"
    "#ifdef _GLIBCXX_VECTOR\n"
    "std::vector<float> witness_vector(int n) { return std::vector<float>(n, witness_sum(n)); }\n"
    "#endif\n";

bool opening_suits(const Language *language)
{
    g_autofree char *command = g_strjoinv(" ", language->speed_up_prepare);
    /* Under a pragma, each function in the header is stamped with all the options that it had. */
    for (char **word = language->compile; *word; word++)
        if (g_regex_match_simple("^-(O|f|m|D|U|std)", *word, G_REGEX_RAW, 0) &&
            !strstr(command, *word))
            return false;
    return language->syntax == SYNTAX_C && strstr(command, HEADER);
}

void opening_free(Opening *opening)
{
    g_free(opening->directives);
    g_free(opening->pragmas);
    g_free(opening);
}

/* Adds a line if the piece is of that kind. */
static bool take(const GMatchInfo *piece, const char *kind, const char *start, GString *lines)
{
    g_autofree char *text = g_match_info_fetch_named(piece, kind);
    if (text && *text)
        g_string_append_printf(lines, "%s%s\n", start, g_strchomp(text));
    return text && *text;
}

static Opening *read_opening(const char *source)
{
    g_autoptr(GRegex) pattern =
        g_regex_new(piece_pattern, G_REGEX_RAW | G_REGEX_EXTENDED | G_REGEX_ANCHORED, 0, NULL);
    g_autoptr(GString) directives = g_string_new("");
    g_autoptr(GString) pragmas = g_string_new("");
    g_autoptr(GMatchInfo) piece = NULL;
    Opening *opening = NULL;
    g_regex_match(pattern, source, 0, &piece);
    for (int count = 0; count < MAX_DIRECTIVES && g_match_info_matches(piece);
         g_match_info_next(piece, NULL)) {
        take(piece, "pragma", "#", pragmas);
        count += take(piece, "pragma", "#", directives) || take(piece, "macro", "#", directives);
        if (!take(piece, "header", "#include ", directives))
            continue;
        count++;
        int end = 0;
        g_match_info_fetch_pos(piece, 0, NULL, &end);
        g_clear_pointer(&opening, opening_free);
        opening = g_new(Opening, 1);
        *opening = (Opening){g_strdup(directives->str), g_strdup(pragmas->str), end,
                             strstr(directives->str, WHOLE_LIBRARY) != NULL};
    }
    return opening;
}

/* Such a change builds on the opening's pragmas, and comes out otherwise once they were undone. */
static bool changes_options_again(const Opening *opening, const char *source)
{
    return *opening->pragmas &&
           g_regex_match_simple("GCC\\s+(optimiz|\\w+_options)|optimize(__)?\\s*\\(\\s*[\"\\d]",
                                source + opening->size_bytes, G_REGEX_RAW, 0);
}

Opening *opening_find(const char *source)
{
    g_autoptr(Opening) opening = read_opening(source);
    return opening && !g_str_has_prefix(opening->directives, WHOLE_LIBRARY) &&
                   !changes_options_again(opening, source)
               ? g_steal_pointer(&opening)
               : NULL;
}

char *opening_replace(const Opening *opening, const char *source)
{
    GString *text = g_string_new("#include <" HEADER ">");
    /* A pragma and a header have at least two lines between them. */
    const char *sequel = *opening->pragmas ? "\n#include <" SEQUEL ">" : "\n";
    for (size_t i = 0; i < opening->size_bytes; i++) {
        if (source[i] != '\n')
            continue;
        g_string_append(text, sequel);
        sequel = "\n";
    }
    return g_string_free(g_string_append(text, source + opening->size_bytes), false);
}

static char *for_option_macros(const char *pragma, const char *then)
{
    GString *text = g_string_new("");
    for (size_t i = 0; i < G_N_ELEMENTS(option_macros); i++)
        g_string_append_printf(text, "#pragma %s(\"%s\")\n", pragma, option_macros[i]);
    return g_string_free(g_string_append(text, then), false);
}

static bool add_file(Program *kit, const char *folder, const char *name, const char *text,
                     GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_ptr_array_add(kit->files, asset_new(name, path));
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0644, error);
}

Program *opening_write_kit(const Opening *opening, const char *folder, GError **error)
{
    g_autofree char *undone = g_strconcat("#pragma GCC push_options\n", opening->directives,
                                          "#pragma GCC pop_options\n", NULL);
    g_autofree char *header =
        *opening->pragmas ? for_option_macros("push_macro", undone) : g_strdup(opening->directives);
    g_autofree char *sequel = for_option_macros("pop_macro", opening->pragmas);
    g_autofree char *plain = g_strconcat(opening->directives, witness, NULL);
    Opening bare = {.pragmas = opening->pragmas, .size_bytes = strlen(opening->directives)};
    g_autofree char *quick = opening_replace(&bare, plain);
    g_autoptr(Program) kit = program_new(HEADER);
    bool is_written = add_file(kit, folder, HEADER, header, error) &&
                      add_file(kit, folder, SEQUEL, sequel, error) &&
                      add_file(kit, folder, "plain.txt", plain, error) &&
                      add_file(kit, folder, "quick.txt", quick, error);
    return is_written ? g_steal_pointer(&kit) : NULL;
}
