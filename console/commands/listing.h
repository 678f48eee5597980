/* What the jury's commands have in common: a call to the broker, and a list that is built once, as
 * JSON, and printed as that or as a table. */
#pragma once

#include "console/client/client.h"
#include "console/jury/effects.h"

#define LISTING_COLUMNS 100 /* Of a page that is printed. */

#define PREVIEW_OPTION                                \
    {                                                 \
        "preview", NULL, "Only show what it would do" \
    }

typedef enum { SHOWN_AS_TEXT, SHOWN_AS_NUMBER, SHOWN_AS_CLOCK } ShownAs;

typedef struct {
    const char *title; /* NULL ends a list of columns. */
    const char *key;
    ShownAs shown_as;
} ListingColumn;

/* Takes the array of objects. Without --json and with no rows, it says `if_empty`. */
void listing_report(Invocation *invocation, const char *name, json_t *rows,
                    const ListingColumn *columns, const char *if_empty);

/* Takes the object. Without --json, it prints the sentence instead. */
void listing_tell(Invocation *invocation, json_t *object, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

void listing_show(Invocation *invocation, json_t *object, const Page *page); /* Likewise. */

json_t *listing_text(const char *text);  /* Null if it is empty. */
json_t *listing_number(uint32_t number); /* Null for 0. */
json_t *listing_texts(char *const *texts, size_t count);

/* `noun` is as in "a run's number". */
bool listing_parse_id(const char *text, const char *noun, uint32_t *out, GError **error);

bool listing_parse_verdict(const char *text, Verdict *out, GError **error);

json_t *log_to_json(Wire__LogEntry *const *entries, size_t count);
json_t *moves_to_json(Wire__Move *const *moves, size_t count, Direction direction);

/* Logs in and makes one request. */
Wire__Reply *listing_call(const Invocation *invocation, const Wire__Request *request,
                          GError **error);

/* Adds the proof of the password, which comes from AGON_PASSWORD or else is asked for. */
bool listing_prove(Client *client, Wire__Request *request, GError **error);
