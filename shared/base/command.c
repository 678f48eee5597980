#include "shared/base/command.h"

#include "shared/base/child.h"
#include "shared/base/error.h"
#include "shared/base/files.h"
#include "shared/base/print.h"
#include "shared/base/text.h"
#include "shared/base/translation.h"

#include <locale.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>

/* ---- Man pages, printed from the rows of commands. */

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

/* What a page says of one command. */
static void manual_print_part(const Command *command)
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

/* The page of a command, with those under it; for the bare program, an index of the other pages. */
static bool manual_print_page(const Command *command, const Command *const *commands,
                              GError **error)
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

/* ---- Commands. */

typedef struct {
    char *name;
    char *value; /* NULL for a flag. */
} GivenOption;

static const Option json_option = {"json", NULL, N_("Print one JSON object")};

/* How many words of the command line name this command; -1 if they do not. */
static int words_matched(const Command *command, char *const *words)
{
    g_auto(GStrv) name = g_strsplit(command->name, " ", -1);
    int count = 0;
    for (; name[count]; count++)
        if (g_strcmp0(name[count], words[count]) != 0)
            return -1;
    return count;
}

const Command *command_find(const Command *const *commands, char *const *words)
{
    const Command *best = NULL;
    for (; *commands; commands++)
        if (words_matched(*commands, words) > (best ? words_matched(best, words) : -1))
            best = *commands;
    return best;
}

char *command_full_name(const Command *command)
{
    return g_strchomp(g_strconcat("agon ", command->name, NULL));
}

GPtrArray *command_options(const Command *command)
{
    GPtrArray *options = g_ptr_array_new();
    for (const Option *option = command->options; option && option->name; option++)
        g_ptr_array_add(options, (void *)option);
    if (command->has_json)
        g_ptr_array_add(options, (void *)&json_option);
    return options;
}

static void print_commands_under(const Command *parent, const Command *const *commands)
{
    const char *heading = _("\nCommands, each with --help:\n");
    for (; *commands; commands++) {
        if (*commands == parent || !g_str_has_prefix((*commands)->name, parent->name))
            continue;
        print_result("%s  %-20s %s", heading, (*commands)->name, _((*commands)->summary));
        heading = "";
    }
}

static void print_help(const Command *command, const Command *const *commands)
{
    g_autofree char *name = command_full_name(command);
    g_autoptr(GPtrArray) options = command_options(command);
    print_result(_("Usage: %s%s%s%s\n\n%s%s"), name, options->len ? _(" [OPTION…]") : "",
                 command->usage ? " " : "", command->usage ? _(command->usage) : "",
                 _(command->about ? command->about : command->summary), command->about ? "" : ".");
    for (guint i = 0; i < options->len; i++) {
        const Option *option = options->pdata[i];
        g_autofree char *form = g_strjoin(" ", option->name, option->value, NULL);
        print_result("%s  --%-20s %s", i ? "" : _("\nOptions:\n"), form, _(option->help));
    }
    print_commands_under(command, commands);
    print_result(_("\nExample:\n  %s"), command->example);
}

static gboolean keep_option(const char *name, const char *value, void *options, GError **error)
{
    GivenOption option = {g_strdup(name + strlen("--")), g_strdup(value)};
    g_array_append_val(options, option);
    return true;
}

static void given_option_clear(void *data)
{
    GivenOption *option = data;
    g_free(option->name);
    g_free(option->value);
}

/* The first of the words is the command's own name. */
static bool parse_words(const Command *command, char **words, Invocation *invocation,
                        GError **error)
{
    g_autoptr(GPtrArray) options = command_options(command);
    g_autofree GOptionEntry *entries = g_new0(GOptionEntry, options->len + 2);
    entries[0] = (GOptionEntry){.long_name = G_OPTION_REMAINING,
                                .arg = G_OPTION_ARG_FILENAME_ARRAY,
                                .arg_data = &invocation->arguments};
    for (guint i = 0; i < options->len; i++) {
        const Option *option = options->pdata[i];
        entries[i + 1] = (GOptionEntry){
            .long_name = option->name,
            .flags = option->value ? G_OPTION_FLAG_FILENAME : G_OPTION_FLAG_NO_ARG,
            .arg = G_OPTION_ARG_CALLBACK,
            .arg_data = keep_option,
        };
    }
    GOptionGroup *group = g_option_group_new("", "", "", invocation->options, NULL);
    g_option_group_add_entries(group, entries);
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, false);
    g_option_context_set_main_group(context, group);
    g_auto(GStrv) copy = g_strdupv(words);
    if (!g_option_context_parse_strv(context, &copy, error))
        return false;
    if (!invocation->arguments)
        invocation->arguments = g_new0(char *, 1);
    return true;
}

static bool check_arguments(const Command *command, GStrv arguments, GError **error)
{
    guint count = g_strv_length(arguments);
    if (count < command->least_arguments)
        return error_set(error, ERROR_INPUT, _("%s needs %s"), command->name, _(command->usage));
    if (count > command->most_arguments)
        return error_set(error, ERROR_INPUT, _("did not expect \"%s\""),
                         arguments[command->most_arguments]);
    return true;
}

static bool invoke(const Command *command, char **words, Invocation *invocation, GError **error)
{
    g_autoptr(GError) misuse = NULL;
    if (parse_words(command, words, invocation, &misuse) &&
        check_arguments(command, invocation->arguments, &misuse))
        return command->run(invocation, error);
    g_autofree char *name = command_full_name(command);
    return error_set(error, ERROR_INPUT, _("%s; see %s --help"), misuse->message, name);
}

static int report_failure(const GError *error)
{
    print_note("agon: %s", error->message);
    return error_kind(error);
}

static int run_command(const Command *command, char **argv, char **words)
{
    bool wants_json = command->has_json && g_strv_contains((const char *const *)words, "--json");
    g_autoptr(GArray) options = g_array_new(false, false, sizeof(GivenOption));
    g_array_set_clear_func(options, given_option_clear);
    Invocation invocation = {.name = command->name,
                             .argv = argv,
                             .options = options,
                             .json = wants_json ? json_object() : NULL};
    g_autoptr(GError) error = NULL;
    if (!invoke(command, words, &invocation, &error)) {
        invocation.exit_status = report_failure(error);
        json_object_set_new(invocation.json, "error", json_text(error->message));
    }
    if (invocation.json)
        print_json(invocation.json);
    g_strfreev(invocation.arguments);
    return invocation.exit_status;
}

bool invocation_hand_over(const Invocation *invocation, const char *program, GError **error)
{
    g_autofree char *path = installed_program(program);
    invocation->argv[0] = path;
    execv(path, invocation->argv);
    error_from_errno(error, ERROR_UNAVAILABLE, path);
    g_prefix_error(error, "this command needs a program that is not installed here: ");
    return false;
}

static int hand_over(const char *program, char **argv)
{
    g_autoptr(GError) error = NULL;
    invocation_hand_over(&(Invocation){.argv = argv}, program, &error);
    return report_failure(error);
}

static void add_next_word(GPtrArray *choices, const Command *command, char *const *words,
                          guint count)
{
    g_auto(GStrv) name = g_strsplit(command->name, " ", -1);
    if (g_strv_length(name) <= count)
        return;
    for (guint i = 0; i < count; i++)
        if (strcmp(name[i], words[i]) != 0)
            return;
    if (!g_ptr_array_find_with_equal_func(choices, name[count], g_str_equal, NULL))
        g_ptr_array_add(choices, g_strdup(name[count]));
}

/* `agon --complete WORD…` prints what the last word, which may be empty, could become. */
static int complete(const Command *const *commands, char **argv)
{
    char **words = argv + 2;
    guint count = g_strv_length(words) - 1;
    g_autoptr(GPtrArray) choices = g_ptr_array_new_with_free_func(g_free);
    const Command *command = *words[count] == '-' ? command_find(commands, words) : NULL;
    if (command && command->program)
        return hand_over(command->program, argv);
    g_autoptr(GPtrArray) options = command ? command_options(command) : g_ptr_array_new();
    for (guint i = 0; i < options->len; i++)
        g_ptr_array_add(choices, g_strconcat("--", ((Option *)options->pdata[i])->name, NULL));
    if (command)
        g_ptr_array_add(choices, g_strdup("--help"));
    for (; *commands; commands++)
        add_next_word(choices, *commands, words, count);
    for (guint i = 0; i < choices->len; i++)
        if (g_str_has_prefix(choices->pdata[i], words[count]))
            print_result("%s", (char *)choices->pdata[i]);
    return 0;
}

/* `agon --manual [WORD]` prints a man page, and asks siblings for a `--manual-part`. */
static int print_manual(const Command *const *commands, char **argv)
{
    const Command *command = command_find(commands, argv + 2);
    g_autoptr(GError) error = NULL;
    if (!command)
        return ERROR_INPUT;
    if (strcmp(argv[1], "--manual-part") == 0)
        manual_print_part(command);
    else if (!manual_print_page(command, commands, &error))
        return report_failure(error);
    return 0;
}

static int dispatch(const Command *const *commands, int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--version") == 0) {
        print_result("agon " AGON_VERSION);
        return 0;
    }
    if (argc > 2 && strcmp(argv[1], "--complete") == 0)
        return complete(commands, argv);
    if (argc > 1 && g_str_has_prefix(argv[1], "--manual"))
        return print_manual(commands, argv);
    const Command *command = command_find(commands, argv + 1);
    if (!command) {
        print_note("agon: this program is a part of agon; see agon --help");
        return ERROR_INPUT;
    }
    if (command->program)
        return hand_over(command->program, argv);
    char **words = argv + words_matched(command, argv + 1);
    const char *const *given = (const char *const *)words;
    if (!g_strv_contains(given, "--help") && !g_strv_contains(given, "-h"))
        return run_command(command, argv, words);
    print_help(command, commands);
    return 0;
}

int command_main(const Command *const *commands, int argc, char **argv)
{
    /* Only the character set: numbers and messages stay the same in every locale. */
    setlocale(LC_CTYPE, "");
    if (sodium_init() < 0)
        g_error("libsodium could not start");
    int status = dispatch(commands, argc, argv);
    /* The stream remembers any write that failed, so no other code has to check its own. */
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    print_note("agon: %s", _("the output could not be written; check that its disk has room"));
    return status ? status : ERROR_UNAVAILABLE;
}

GPtrArray *invocation_values(const Invocation *invocation, const char *name)
{
    GPtrArray *values = g_ptr_array_new();
    for (guint i = 0; i < invocation->options->len; i++) {
        const GivenOption *option = &g_array_index(invocation->options, GivenOption, i);
        if (g_str_equal(option->name, name))
            g_ptr_array_add(values, option->value);
    }
    return values;
}

const char *invocation_option(const Invocation *invocation, const char *name)
{
    g_autoptr(GPtrArray) values = invocation_values(invocation, name);
    return values->len ? values->pdata[values->len - 1] : NULL;
}

bool invocation_has(const Invocation *invocation, const char *name)
{
    g_autoptr(GPtrArray) values = invocation_values(invocation, name);
    return values->len > 0;
}

bool invocation_count(const Invocation *invocation, const char *name, uint32_t least, uint32_t most,
                      uint32_t *out, GError **error)
{
    const char *text = invocation_option(invocation, name);
    guint64 count = *out;
    if (text && !g_ascii_string_to_unsigned(text, 10, least, most, &count, NULL))
        return error_set(error, ERROR_INPUT, "--%s is \"%s\"; give a whole number from %u to %u",
                         name, text, least, most);
    *out = (uint32_t)count;
    return true;
}
