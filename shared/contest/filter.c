#include "shared/contest/filter.h"

#include "shared/base/error.h"
#include "shared/base/text.h"
#include "shared/base/units.h"
#include "shared/contest/account.h"

#include <string.h>

typedef enum {
    KEY_RUN,
    KEY_TEAM,
    KEY_ROOM,
    KEY_PROBLEM,
    KEY_LANGUAGE,
    KEY_TESTER,
    KEY_VERDICT,
    KEY_AFTER,
    KEY_BEFORE,
    KEY_VERSION,
} FilterKey;

static const char *const key_names[] = {
    [KEY_RUN] = "run",         [KEY_TEAM] = "team",     [KEY_ROOM] = "room",
    [KEY_PROBLEM] = "problem", [KEY_LANGUAGE] = "lang", [KEY_TESTER] = "tester",
    [KEY_VERDICT] = "verdict", [KEY_AFTER] = "after",   [KEY_BEFORE] = "before",
    [KEY_VERSION] = "version",
};

/* One of a word's alternatives. */
typedef struct {
    FilterKey key;
    char *name;     /* Folded. */
    int64_t number; /* A run, a VerdictSet or a contest time. */
    bool ends_word;
} Choice;

struct Filter {
    GArray *choices;
};

static void choice_clear(void *choice)
{
    g_free(((Choice *)choice)->name);
}

void filter_free(Filter *filter)
{
    g_array_unref(filter->choices);
    g_free(filter);
}

static VerdictSet parse_verdicts(const char *name)
{
    if (strcmp(name, "rejected") == 0)
        return ~(VERDICT_BIT(VERDICT_AC) | VERDICT_BIT(VERDICT_NONE));
    if (strcmp(name, "pending") == 0)
        return VERDICT_BIT(VERDICT_NONE);
    Verdict verdict = verdict_parse(name);
    return verdict == VERDICT_NONE ? 0 : VERDICT_BIT(verdict);
}

/* NULL, or what the value should have been. */
static const char *parse_value(Choice *choice)
{
    if (choice->key == KEY_RUN)
        return g_ascii_string_to_signed(choice->name, 10, 1, UINT32_MAX, &choice->number, NULL)
                   ? NULL
                   : "a run's number";
    if (choice->key == KEY_AFTER || choice->key == KEY_BEFORE)
        return duration_parse(choice->name, 0, &choice->number) ? NULL : "a time such as 1:45";
    if (choice->key == KEY_VERDICT) {
        choice->number = parse_verdicts(choice->name);
        return choice->number ? NULL : "a verdict such as ac, wa, tle, rejected or pending";
    }
    if (choice->key == KEY_VERSION)
        return g_str_equal(choice->name, "old") || g_str_equal(choice->name, "new") ? NULL
                                                                                    : "old or new";
    return *choice->name ? NULL : "a name";
}

static bool parse_word(Filter *filter, const char *word, GError **error)
{
    g_auto(GStrv) halves = g_strsplit(word, ":", 2);
    int key =
        *word && halves[1] ? text_index_of(halves[0], key_names, G_N_ELEMENTS(key_names)) : -1;
    if (key < 0) {
        g_autofree char *keys = text_list_choices(key_names, G_N_ELEMENTS(key_names));
        return error_set(error, ERROR_INPUT, "\"%s\" is not KEY:VALUE with the key %s", word, keys);
    }
    g_auto(GStrv) values = g_strsplit(*halves[1] ? halves[1] : " ", ",", -1);
    for (size_t i = 0; values[i]; i++) {
        Choice choice = {.key = key, .name = login_fold(values[i]), .ends_word = !values[i + 1]};
        const char *wanted = parse_value(&choice);
        g_array_append_val(filter->choices, choice);
        if (wanted)
            return error_set(error, ERROR_INPUT, "\"%s\" needs %s", word, wanted);
    }
    return true;
}

Filter *filter_parse(const char *text, GError **error)
{
    g_autoptr(Filter) filter = g_new(Filter, 1);
    filter->choices = g_array_new(false, false, sizeof(Choice));
    g_array_set_clear_func(filter->choices, choice_clear);

    /* To a shell, # starts a comment; dropping words would widen the filter. */
    g_autofree char *masked = g_strdelimit(g_strdup(text), "#", '\1');
    g_auto(GStrv) words = NULL;
    if (text[strspn(text, " \t\n")] && !g_shell_parse_argv(masked, NULL, &words, NULL)) {
        error_set(error, ERROR_INPUT, "the filter has a quote that is not closed");
        return NULL;
    }
    for (size_t i = 0; words && words[i]; i++)
        if (!parse_word(filter, g_strdelimit(words[i], "\1", '#'), error))
            return NULL;
    return g_steal_pointer(&filter);
}

char *filter_join(char *const *words)
{
    GString *text = g_string_new(NULL);
    for (; *words; words++) {
        g_autofree char *quoted = g_shell_quote(*words);
        bool is_plain = **words && !strpbrk(*words, " \t\n'\"\\#");
        g_string_append_printf(text, "%s%s", text->len ? " " : "", is_plain ? *words : quoted);
    }
    return g_string_free(text, false);
}

static bool names_match(const Choice *choice, const char *name)
{
    if (!name || g_str_is_ascii(name))
        return name && g_ascii_strcasecmp(choice->name, name) == 0;
    g_autofree char *folded = login_fold(name);
    return strcmp(choice->name, folded) == 0;
}

static bool choice_holds(const Choice *choice, const FilterSubject *subject)
{
    switch (choice->key) {
    case KEY_RUN:
        return subject->run == choice->number;
    case KEY_TEAM:
        return names_match(choice, subject->team);
    case KEY_ROOM:
        return names_match(choice, subject->room);
    case KEY_PROBLEM:
        return names_match(choice, subject->problem);
    case KEY_LANGUAGE:
        return names_match(choice, subject->language);
    case KEY_TESTER:
        return names_match(choice, subject->tester);
    case KEY_VERDICT:
        return subject->verdict < VERDICT_COUNT && (VERDICT_BIT(subject->verdict) & choice->number);
    case KEY_AFTER:
        return subject->contest_ms >= choice->number;
    case KEY_VERSION:
        return names_match(choice, subject->is_outdated ? "old" : "new");
    case KEY_BEFORE:
        return subject->contest_ms < choice->number;
    }
    return false;
}

bool filter_matches(const Filter *filter, const FilterSubject *subject)
{
    bool word_holds = false;
    for (guint i = 0; i < filter->choices->len; i++) {
        const Choice *choice = &g_array_index(filter->choices, Choice, i);
        word_holds = word_holds || choice_holds(choice, subject);
        if (choice->ends_word && !word_holds)
            return false;
        word_holds = word_holds && !choice->ends_word;
    }
    return true;
}
