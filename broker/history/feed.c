#include "broker/history/feed.h"

#include "broker/history/history.h"
#include "shared/base/text_file.h"

#include <string.h>

#define LINE_PROPERTY " line"

static const char *const kept_types[] = {"judgement-types", "problems",    "groups",    "teams",
                                         "accounts",        "submissions", "judgements"};

const char *feed_text(const json_t *object, const char *property)
{
    const char *text = json_string_value(json_object_get(object, property));
    return text ? text : "";
}

bool feed_flag(const json_t *object, const char *property)
{
    return json_is_true(json_object_get(object, property));
}

unsigned feed_line(const json_t *object)
{
    return (unsigned)json_integer_value(json_object_get(object, LINE_PROPERTY));
}

json_t *feed_all(const Feed *feed, const char *type)
{
    return json_object_get(feed->collections, type);
}

json_t *feed_find(const Feed *feed, const char *type, const char *id)
{
    return json_object_get(feed_all(feed, type), id);
}

static void put(const Feed *feed, json_t *collection, json_t *object, unsigned line)
{
    json_object_set_new(object, LINE_PROPERTY, json_integer(line));
    if (*feed_text(object, "id"))
        json_object_set(collection, feed_text(object, "id"), object);
    else
        findings_error(feed->findings, feed->path, line, "this object has no id; give it a string");
}

static void change_collection(const Feed *feed, json_t *collection, const json_t *event,
                              unsigned line)
{
    json_t *data = json_object_get(event, "data");
    if (g_str_equal(feed_text(event, "op"), "delete")) {
        json_object_del(collection, feed_text(data, "id"));
    } else if (!data || json_is_null(data)) {
        json_object_del(collection, feed_text(event, "id"));
    } else if (json_is_array(data)) {
        json_object_clear(collection);
        for (size_t i = 0; i < json_array_size(data); i++)
            put(feed, collection, json_array_get(data, i), line);
    } else {
        put(feed, collection, data, line);
    }
}

static void play_event(Feed *feed, const json_t *event, unsigned line)
{
    const char *type = feed_text(event, "type");
    json_t *data = json_object_get(event, "data");
    if (!*type) {
        findings_error(feed->findings, feed->path, line,
                       "this is no event, as it has no type; give the contest's event feed");
    } else if (feed_all(feed, type)) {
        change_collection(feed, feed_all(feed, type), event, line);
    } else if ((g_str_equal(type, "contest") || g_str_equal(type, "contests")) &&
               json_is_object(data)) {
        json_object_set_new(data, LINE_PROPERTY, json_integer(line));
        json_decref(feed->contest);
        feed->contest = json_incref(data);
    }
}

static void play_line(Feed *feed, const char *text, unsigned line)
{
    json_error_t mistake;
    json_t *event = json_loads(text, JSON_ALLOW_NUL, &mistake);
    if (event)
        play_event(feed, event, line);
    else
        findings_error(feed->findings, feed->path, line,
                       "%s; an event feed has one whole JSON object on each line", mistake.text);
    json_decref(event);
}

Feed *feed_play(char *text, const char *path, Findings *findings)
{
    Feed *feed = g_new(Feed, 1);
    *feed = (Feed){.path = path, .findings = findings, .collections = json_object()};
    for (size_t i = 0; i < G_N_ELEMENTS(kept_types); i++)
        json_object_set_new(feed->collections, kept_types[i], json_object());
    for (unsigned line = 1; text && *text && !history_has_many_mistakes(findings); line++) {
        char *event = g_strstrip(text_take_line(&text));
        if (*event) /* An empty line keeps a live feed's connection open. */
            play_line(feed, event, line);
    }
    return feed;
}

void feed_free(Feed *feed)
{
    json_decref(feed->contest);
    json_decref(feed->collections);
    g_free(feed);
}
