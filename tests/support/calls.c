#include "tests/support/calls.h"

#include <string.h>

static int64_t deadline_mono_ms;

Wire__Reply *call(Client *client, const Wire__Request *request)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Wire__Reply) reply = link_call(client->link, request, &error);
    assert_no_error(error);
    return arena_clone(client->arena, reply);
}

const char *call_refusal(Client *client, const Wire__Request *request)
{
    g_autoptr(GError) error = NULL;
    wire_free(link_call(client->link, request, &error));
    return error ? g_intern_string(error->message) : "";
}

Wire__Source *call_source(Client *client, const char *name, const char *text)
{
    Wire__Source *source = wire_new(client->arena, source);
    source->name = arena_text(client->arena, name);
    source->content = (ProtobufCBinaryData){strlen(text), (void *)arena_text(client->arena, text)};
    return source;
}

Wire__Request *call_python(Client *client, Wire__Request__BodyCase body, const char *source)
{
    Wire__Request *request = wire_request(client->arena, body);
    Wire__Submit *submit = body == WIRE__REQUEST__BODY_SUBMIT ? request->submit : request->try_run;
    submit->problem = arena_text(client->arena, "A");
    submit->language = arena_text(client->arena, "python3");
    wire_append(client->arena, submit, sources, call_source(client, "a.py", source));
    return request;
}

Wire__Update *call_look(Client *client)
{
    Wire__Request *request = action_watch(client->arena);
    request->look->keeps_watching = false;
    Wire__Update *update = call(client, request)->update;
    for (size_t i = 0; i < update->n_rows; i++) {
        Wire__Row *row = wire_clone(update->rows[i]);
        board_unpack_cells(row);
        update->rows[i] = arena_clone(client->arena, row);
        wire_free(row);
    }
    return update;
}

const Wire__Update *call_first_look(Client *client)
{
    deadline_mono_ms = now_mono_ms() + MS_PER_MIN;
    return call_look(client);
}

const Wire__Update *call_next_look(Client *client)
{
    assert_true(now_mono_ms() < deadline_mono_ms);
    g_usleep(50 * US_PER_MS);
    return call_look(client);
}

const Wire__Alert *find_alert(const Wire__Update *update, Wire__AlertKind kind)
{
    for (size_t i = 0; i < update->health->n_alerts; i++)
        if (update->health->alerts[i]->kind == kind)
            return update->health->alerts[i];
    return NULL;
}
