#include "shared/base/manual.h"

#include "shared/base/child.h"
#include "shared/base/print.h"

#include <string.h>

/* The request may be NULL, for running text. \& keeps a line's first dot from starting one. */
static void print_roff(const char *request, const char *text)
{
    g_autoptr(GString) roff = g_string_new(text);
    static const char *const escapes[][2] = {
        {"\\", "\\e"},  {"-", "\\-"},    {"\"", "\\(dq"}, {"'", "\\(aq"},        {"`", "\\(ga"},
        {"~", "\\(ti"}, {"…", "\\&..."}, {"\n", "\n\\&"}, {"\n\\&\n", "\n.PP\n"}};
    for (size_t i = 0; i < G_N_ELEMENTS(escapes); i++)
        g_string_replace(roff, escapes[i][0], escapes[i][1], 0);
    print_result("%s%s\\&%s", request ? request : "", request ? " " : "", roff->str);
}

static void print_options(const GPtrArray *options)
{
    for (guint i = 0; i < options->len; i++) {
        const Option *option = options->pdata[i];
        g_autofree char *form = g_strjoin(" ", option->name, option->value, NULL);
        g_autofree char *dashed = g_strconcat("--", form, NULL);
        print_roff(".TP\n.B", dashed);
        print_roff(NULL, option->help);
    }
}

void manual_print_part(const Command *command)
{
    g_autofree char *name = command_full_name(command);
    g_autoptr(GPtrArray) options = command_options(command);
    g_autofree char *synopsis = g_strconcat(name, options->len ? " [OPTION…]" : "",
                                            command->usage ? " " : "", command->usage, NULL);
    g_autofree char *sentence = g_strconcat(command->summary ? command->summary : "", ".", NULL);
    print_roff(".SS", synopsis);
    print_roff(NULL, command->about ? command->about : sentence);
    print_options(options);
    print_result(".PP\nExample:\n.RS\n.EX");
    print_roff(NULL, command->example);
    print_result(".EE\n.RE");
}

static bool print_part_of_its_owner(const Command *command, GError **error)
{
    if (!command->program) {
        manual_print_part(command);
        return true;
    }
    g_autofree char *line = g_strjoin(" ", command->program, "--manual-part", command->name, NULL);
    g_auto(GStrv) argv = g_strsplit(line, " ", -1);
    g_autofree char *part = child_output((const char *const *)argv, error);
    if (part)
        print_result("%s", g_strchomp(part));
    return part != NULL;
}

static void print_index(const Command *const *commands)
{
    print_result(".SH COMMANDS");
    for (; *commands; commands++) {
        if (!*(*commands)->name || strchr((*commands)->name, ' '))
            continue;
        print_result(".TP\n.BR agon\\-%s (1)", (*commands)->name);
        print_roff(NULL, (*commands)->summary);
    }
    print_result(".SH EXIT STATUS\n.TP\n0\nDone.\n.TP\n1\nThe answer is no.\n"
                 ".TP\n2\nBad usage or input.\n"
                 ".TP\n3\nThe broker cannot be reached, or this machine cannot judge.");
}

bool manual_print_page(const Command *command, const Command *const *commands, GError **error)
{
    bool is_index = !*command->name;
    g_autofree char *page = g_strdelimit(command_full_name(command), " ", '-');
    g_autofree char *title = g_ascii_strup(page, -1);
    g_autofree char *headline = g_strconcat(
        page, " - ", is_index ? "Run a programming contest in terminals" : command->summary, NULL);
    print_result(".TH %s 1 \"\" \"Agon " AGON_VERSION "\"\n.SH NAME", title);
    print_roff(NULL, headline);
    print_result(".SH DESCRIPTION");
    g_autofree char *family = g_strconcat(command->name, " ", NULL);
    for (const Command *const *each = commands; *each; each++)
        if ((*each == command || g_str_has_prefix((*each)->name, family)) &&
            !print_part_of_its_owner(*each, error))
            return false;
    if (is_index)
        print_index(commands);
    else
        print_result(".SH SEE ALSO\n.BR agon (1)");
    return true;
}
