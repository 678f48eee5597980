/* Every element and attribute of problem.xml. One that is not here is an error, since it might
 * change verdicts. */
#include "shared/package/polygon/polygon.h"

#include "shared/base/keys.h"

typedef enum {
    ELEMENT_USED,     /* What is in it needs rows of its own. */
    ELEMENT_ONCE,     /* The same, and a second one would be dropped. */
    ELEMENT_HARMLESS, /* With all that is in it. */
    ELEMENT_WARNED,   /* Likewise; the text is the warning. */
    ELEMENT_CHOICE,   /* The text lists the values that are understood, with | between them. */
    ELEMENT_REFUSED,  /* The text is the feature that it asks for. */
} Treatment;

#define TESTSET "judging/testset"
#define TEST TESTSET "/tests/test"
#define GROUP TESTSET "/groups/group"
#define RESOURCE "files/resources/file"
#define TOOL "(assets/(checker|interactor)|files/executables/executable)"
#define PROGRAM "(" TOOL "|assets/(validators/validator|solutions/solution))"

/* Each path is a pattern. The first row that fits counts. */
static const struct {
    const char *path;
    Treatment treatment;
    const char *text;
} elements[] = {
    {"short-name|revision|url|xmlns.*|tutorials|documents|stresses", ELEMENT_HARMLESS, NULL},
    /* These are read, but nothing else in them could change a verdict. */
    {"names|statements|tags", ELEMENT_HARMLESS, NULL},
    {"judging|files|assets|properties|materials", ELEMENT_ONCE, NULL},
    {"properties/property(/value)?", ELEMENT_USED, NULL},
    {"properties/property/name", ELEMENT_CHOICE, "tests-wellformed"},
    {"materials/material", ELEMENT_WARNED,
     "teams are not given this material; hand it out yourself if they need it"},

    {"judging/cpu-(name|speed)", ELEMENT_HARMLESS, NULL},
    {"judging/(input-file|output-file|run-count|testset)", ELEMENT_USED, NULL},
    {"judging/treat-points-from-checker-as-percent", ELEMENT_CHOICE, "true|false"},
    {TESTSET "/(name|tests|groups)", ELEMENT_ONCE, NULL},
    {TESTSET "/(time-limit|memory-limit|test-count|(input|answer)-path-pattern)(/#text)?",
     ELEMENT_ONCE, NULL},
    {TESTSET "/output-path-pattern", ELEMENT_HARMLESS, NULL},
    {TEST "(/(cmd|from-file|group|points))?", ELEMENT_USED, NULL},
    {TEST "/description", ELEMENT_HARMLESS, NULL},
    {TEST "/method", ELEMENT_CHOICE, "manual|generated"},
    {TEST "/sample", ELEMENT_CHOICE, "true|false"},
    {TEST "/executables", ELEMENT_REFUSED, "a generator of one test's own"},
    {GROUP "(/(name|points|points-policy|dependencies(/dependency(/group)?)?))?", ELEMENT_USED,
     NULL},
    {GROUP "/feedback-policy", ELEMENT_CHOICE, "none|points|icpc|complete"},

    {"files/(resources|executables(/executable)?)", ELEMENT_USED, NULL},
    {"files/attachments", ELEMENT_HARMLESS, NULL},
    {RESOURCE "(/(path|type|for-types?|location|stages(/stage)?|assets(/asset)?))?", ELEMENT_USED,
     NULL},
    {RESOURCE "/main", ELEMENT_CHOICE, "true|false"},
    {RESOURCE "/stages/stage/name", ELEMENT_CHOICE, "compile|run"},
    {RESOURCE "/assets/asset/name", ELEMENT_CHOICE, "solution|checker|interactor|validator"},
    {RESOURCE "/secure-grader", ELEMENT_CHOICE, "false"},

    {"assets/(checker|interactor)", ELEMENT_ONCE, NULL},
    {"assets/(validators(/validator)?|solutions(/solution(/tag)?)?)", ELEMENT_USED, NULL},
    {PROGRAM "/source", ELEMENT_ONCE, NULL},
    {PROGRAM "/source/(path|type)", ELEMENT_USED, NULL},
    {PROGRAM "/(binary|copy|name|note|testset|extra-tags)", ELEMENT_HARMLESS, NULL},
    {"assets/(checker|interactor|validators/validator)/type", ELEMENT_CHOICE, "testlib"},
    {"assets/interactor/runs(/run)?", ELEMENT_USED, NULL},
    {"assets/interactor/runs/run/#text", ELEMENT_CHOICE, "1|2"},
    {"assets/scorer", ELEMENT_REFUSED, "a program that computes the score"},
    {"assets/arbiter", ELEMENT_REFUSED, "scores that depend on other teams' runs"},
    {"assets/strategy", ELEMENT_REFUSED, "a script that replaces the usual way of judging"},
    {"assets/programs", ELEMENT_USED, NULL},
    {"assets/programs/program", ELEMENT_REFUSED, "a program for a strategy script"},
};

static bool is_choice(const char *choices, const char *text)
{
    g_auto(GStrv) words = g_strsplit(choices, "|", -1);
    return g_strv_contains((const char *const *)words, text);
}

static void check_items(GRegex *const *patterns, const Value *parent, const char *parent_path);

static void check_item(GRegex *const *patterns, const Value *item, const char *path,
                       bool is_repeated)
{
    size_t i = 0;
    while (i < G_N_ELEMENTS(elements) && !g_regex_match(patterns[i], path, 0, NULL))
        i++;
    if (i == G_N_ELEMENTS(elements)) {
        value_error(item, "Agon does not know %s, which might change verdicts; remove it", path);
        return;
    }
    switch (elements[i].treatment) {
    case ELEMENT_ONCE:
    case ELEMENT_USED:
        if (is_repeated && elements[i].treatment == ELEMENT_ONCE)
            value_error(item, "there is a second %s, and Agon takes only one; remove one", path);
        check_items(patterns, item, path);
        break;
    case ELEMENT_HARMLESS:
        break;
    case ELEMENT_WARNED:
        value_warn(item, "%s", elements[i].text);
        break;
    case ELEMENT_CHOICE:
        if (!is_choice(elements[i].text, item->text))
            value_error(item, "%s is \"%s\", which Agon does not support; it takes %s", path,
                        item->text, elements[i].text);
        break;
    case ELEMENT_REFUSED:
        value_refuse(item, elements[i].text);
        break;
    }
}

static void check_items(GRegex *const *patterns, const Value *parent, const char *parent_path)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < value_count(parent); i++) {
        const Value *item = value_at(parent, i);
        g_autofree char *path = g_build_path("/", parent_path, item->key, NULL);
        if (item->kind != VALUE_NONE)
            check_item(patterns, item, path, !g_hash_table_add(seen, (void *)item->key));
    }
}

void polygon_check_elements(const Value *root)
{
    GRegex *patterns[G_N_ELEMENTS(elements)];
    for (size_t i = 0; i < G_N_ELEMENTS(elements); i++) {
        g_autofree char *whole = g_strconcat("^(", elements[i].path, ")$", NULL);
        patterns[i] = g_regex_new(whole, G_REGEX_RAW, 0, NULL);
    }
    check_items(patterns, root, "");
    for (size_t i = 0; i < G_N_ELEMENTS(elements); i++)
        g_regex_unref(patterns[i]);
}
