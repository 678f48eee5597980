#include "broker/handouts/slips.h"

#include "shared/base/text.h"

#include <string.h>

/* Of eight lines each, on the 60 or more that a printer puts on a sheet. */
#define TEXT_SLIPS_PER_SHEET 7
#define CUT_LINE "- - - - - - - - - - - - - - - - - - - - - - - - - - - - - - - - - - - -\n"

#define PAGE_HEAD                                                                             \
    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>Password "         \
    "slips</title>\n"                                                                         \
    "<style>\n"                                                                               \
    "@page { margin: 12mm }\n"                                                                \
    "body { font: 10pt system-ui, sans-serif; max-width: 186mm; margin: 0 auto }\n"           \
    "section { display: grid; grid-template-columns: 1fr 1fr }\n"                             \
    "section + section { break-before: page }\n"                                              \
    "@media screen { section { margin: 8mm 0 } }\n"                                           \
    "article { min-width: 0; min-height: 38mm; padding: 5mm; border: 1px dashed #888;\n"      \
    "  margin: 0 -1px -1px 0; break-inside: avoid; overflow-wrap: anywhere }\n"               \
    "header { display: flex; justify-content: space-between; gap: 4mm }\n"                    \
    "header b { text-align: right }\n"                                                        \
    "h2 { font-size: 13pt; margin: 2mm 0 }\n"                                                 \
    "dl { display: grid; grid-template-columns: max-content 1fr; gap: 1mm 4mm; margin: 0;\n"  \
    "  align-items: baseline }\n"                                                             \
    "dd { margin: 0; font: bold 14pt 'DejaVu Sans Mono', monospace; white-space: pre-wrap;\n" \
    "  font-variant-ligatures: none }\n"                                                      \
    "p { margin: 2mm 0 0; font-size: 9pt }\n"                                                 \
    "</style>\n"

/* What a slip says, safe for a terminal or a printer. */
typedef struct {
    char *contest;
    char *place;
    char *name;
    char *login;
    char *password;
    char *hint;
} Slip;

static void slip_clear(Slip *slip)
{
    g_free(slip->contest);
    g_free(slip->place);
    g_free(slip->name);
    g_free(slip->login);
    g_free(slip->password);
    g_free(slip->hint);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Slip, slip_clear)

static int compare_places(const char *a, const char *b)
{
    g_autofree char *folded_a = login_fold(a);
    g_autofree char *folded_b = login_fold(b);
    return *a && *b ? text_compare_naturally(folded_a, folded_b) : !*a - !*b;
}

static int compare_seats(const void *first, const void *second)
{
    const Account *a = *(const Account *const *)first;
    const Account *b = *(const Account *const *)second;
    int order = compare_places(a->room, b->room);
    order = order ? order : compare_places(a->seat, b->seat);
    return order ? order : compare_places(a->login, b->login);
}

void slips_sort(GPtrArray *accounts)
{
    g_ptr_array_sort(accounts, compare_seats);
}

/* Agon's own passwords have no look-alikes, but a roster's may. */
static char *spell_look_alikes(const char *password)
{
    static const struct {
        char character;
        const char *name;
    } look_alikes[] = {{'0', "zero"},  {'O', "a capital o"}, {'o', "a small O"},
                       {'1', "one"},   {'l', "a small L"},   {'I', "a capital i"},
                       {'|', "a bar"}, {' ', "a space"}};
    GString *hint = g_string_new("");
    for (const char *at = password; *at; at++)
        for (size_t i = 0; i < G_N_ELEMENTS(look_alikes); i++)
            if (*at == look_alikes[i].character)
                g_string_append_printf(hint, "%s %ld is %s", hint->len ? "," : "Its character",
                                       g_utf8_pointer_to_offset(password, at) + 1,
                                       look_alikes[i].name);
    return g_string_free(hint, false);
}

static char *one_line(const char *text)
{
    return text_defuse(text, -1, TEXT_ONE_LINE);
}

static Slip slip_of(const char *contest_name, const Account *account)
{
    const char *seat_label = *account->room ? ", seat " : "Seat ";
    g_autofree char *place =
        g_strconcat(account->room, *account->seat ? seat_label : "", account->seat, NULL);
    return (Slip){one_line(contest_name),
                  one_line(place),
                  one_line(*account->name ? account->name : account->login),
                  one_line(account->login),
                  one_line(account->password),
                  spell_look_alikes(account->password)};
}

static bool starts_a_room(const GPtrArray *accounts, guint index)
{
    return index > 0 && !logins_match(((const Account *)accounts->pdata[index - 1])->room,
                                      ((const Account *)accounts->pdata[index])->room);
}

char *slips_as_text(const char *contest_name, const GPtrArray *accounts)
{
    GString *text = g_string_new("");
    for (guint i = 0, on_sheet = 0; i < accounts->len; i++, on_sheet++) {
        if (starts_a_room(accounts, i) || on_sheet == TEXT_SLIPS_PER_SHEET) {
            g_string_append_c(text, '\f');
            on_sheet = 0;
        }
        g_auto(Slip) slip = slip_of(contest_name, accounts->pdata[i]);
        g_string_append_printf(text, "%s%s%s\n%s\n\nLogin     %s\nPassword  %s\n%s\n" CUT_LINE "\n",
                               slip.contest, *slip.place ? ": " : "", slip.place, slip.name,
                               slip.login, slip.password, slip.hint);
    }
    return g_string_free(text, false);
}

char *slips_as_page(const char *contest_name, const GPtrArray *accounts)
{
    GString *page = g_string_new(PAGE_HEAD "<section>\n");
    for (guint i = 0; i < accounts->len; i++) {
        if (starts_a_room(accounts, i))
            g_string_append(page, "</section>\n<section>\n");
        g_auto(Slip) slip = slip_of(contest_name, accounts->pdata[i]);
        g_autofree char *article = g_markup_printf_escaped(
            "<article><header><bdi>%s</bdi><b>%s</b></header><h2><bdi>%s</bdi></h2>\n"
            "<dl><dt>Login<dd>%s<dt>Password<dd>%s</dl><p>%s</article>\n",
            slip.contest, slip.place, slip.name, slip.login, slip.password, slip.hint);
        g_string_append(page, article);
    }
    return g_string_free(g_string_append(page, "</section>\n</html>\n"), false);
}
