#include "console/commands/listing.h"

#include "console/jury/actions.h"
#include "console/ui/glyphs.h"
#include "shared/base/error.h"
#include "shared/base/print.h"

#include <unistd.h>

static void add_cell(Table *table, const json_t *value, ShownAs shown_as)
{
    g_autoptr(GString) text = g_string_new(json_string_value(value));
    for (size_t i = 0; i < json_array_size(value); i++)
        g_string_append_printf(text, "%s%s", i ? " " : "",
                               json_string_value(json_array_get(value, i)));
    if (json_is_number(value) && shown_as == SHOWN_AS_CLOCK)
        g_string_assign(text, format_clock(MAX(json_integer_value(value), 0)).text);
    else if (json_is_number(value))
        g_string_printf(text, "%.15g", json_number_value(value));
    table_add_cell(table, "%s", json_is_true(value) ? "yes" : text->str);
}

static void print_rows(const json_t *rows, const ListingColumn *columns)
{
    g_autoptr(Table) table = table_new();
    for (const ListingColumn *column = columns; column->title; column++)
        table_add_column(table, column->title,
                         column->shown_as == SHOWN_AS_TEXT ? ALIGN_LEFT : ALIGN_RIGHT);
    for (size_t i = 0; i < json_array_size(rows); i++)
        for (const ListingColumn *column = columns; column->title; column++)
            add_cell(table, json_object_get(json_array_get(rows, i), column->key),
                     column->shown_as);
    table_print(table);
}

void listing_report(Invocation *invocation, const char *name, json_t *rows,
                    const ListingColumn *columns, const char *if_empty)
{
    if (invocation->json)
        json_object_set(invocation->json, name, rows);
    else if (json_array_size(rows) > 0)
        print_rows(rows, columns);
    else
        print_note("%s", if_empty);
    json_decref(rows);
}

void listing_tell(Invocation *invocation, json_t *object, const char *format, ...)
{
    g_autofree char *sentence = FORMATTED(format);
    if (invocation->json)
        json_object_update(invocation->json, object);
    else
        print_result("%s", sentence);
    json_decref(object);
}

void listing_show(Invocation *invocation, json_t *object, const Page *page)
{
    g_autofree char *text = page_text(page);
    listing_tell(invocation, object, "%s", g_strchomp(text));
}

json_t *listing_text(const char *text)
{
    return json_text(*text ? text : NULL);
}

json_t *listing_number(uint32_t number)
{
    return number ? json_integer(number) : json_null();
}

json_t *listing_texts(char *const *texts, size_t count)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, json_text(texts[i]));
    return list;
}

bool listing_parse_id(const char *text, const char *noun, uint32_t *out, GError **error)
{
    guint64 number = 0;
    if (!g_ascii_string_to_unsigned(text, 10, 1, UINT32_MAX, &number, NULL))
        return error_set(error, ERROR_INPUT, "\"%s\" is not %s", text, noun);
    *out = (uint32_t)number;
    return true;
}

bool listing_parse_verdict(const char *text, Verdict *out, GError **error)
{
    *out = verdict_parse(text);
    return *out != VERDICT_NONE ||
           error_set(error, ERROR_INPUT, "\"%s\" is not a verdict such as AC, WA or TLE", text);
}

static json_t *entry_to_json(const Wire__LogEntry *entry)
{
    return json_pack("{sI sI so so so so so so}", "contest_time_ms", (json_int_t)entry->contest_ms,
                     "unix_ms", (json_int_t)entry->unix_ms, "author", listing_text(entry->author),
                     "action", json_text(entry->action), "reason", listing_text(entry->reason),
                     "ruling", listing_number(entry->ruling), "rejudge",
                     listing_number(entry->rejudge), "run", listing_number(entry->run));
}

json_t *log_to_json(Wire__LogEntry *const *entries, size_t count)
{
    json_t *rows = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(rows, entry_to_json(entries[i]));
    return rows;
}

static json_t *place_to_json(const Wire__Place *place)
{
    return json_pack("{so* sI sI so sI}", "rank", place->rank ? json_integer(place->rank) : NULL,
                     "solved", (json_int_t)place->solved, "penalty", (json_int_t)place->penalty_min,
                     "score", score_to_json(place->score), "time_ms", (json_int_t)place->time_ms);
}

json_t *moves_to_json(Wire__Move *const *moves, size_t count, Direction direction)
{
    json_t *list = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(list, json_pack("{so so so}", "team", json_text(moves[i]->team),
                                              direction == AS_DONE ? "before" : "after",
                                              place_to_json(moves[i]->before),
                                              direction == AS_DONE ? "after" : "before",
                                              place_to_json(moves[i]->after)));
    return list;
}

Wire__Reply *listing_call(const Invocation *invocation, const Wire__Request *request,
                          GError **error)
{
    g_autoptr(Client) client = client_open(invocation, error);
    return client ? link_call(client->link, request, error) : NULL;
}

bool listing_prove(Client *client, Wire__Request *request, GError **error)
{
    g_autoptr(Identity) identity = identity_find(IDENTITY_JURY, error);
    if (!identity)
        return false;
    g_autofree char *password = g_strdup(g_getenv("AGON_PASSWORD"));
    if (text_is_empty(password) && isatty(STDIN_FILENO)) {
        g_free(password);
        password = g_strdup(getpass("Your password again: "));
    }
    if (text_is_empty(password))
        return error_set(error, ERROR_INPUT,
                         "this needs your password; run it in a terminal, or set AGON_PASSWORD");
    action_prove(client->arena, request, link_welcome(client->link)->login, g_strstrip(password),
                 &identity->connect->broker_key);
    return true;
}
