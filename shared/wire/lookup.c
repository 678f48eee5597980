#include "shared/wire/lookup.h"

#include <netdb.h>
#include <string.h>

/* The owner and the thread each hold a reference. */
struct Lookup {
    char *host;
    char *port; /* With its colon. */
    char *endpoint;
    gint is_done;
};

static void clear(void *data)
{
    Lookup *lookup = data;
    g_free(lookup->host);
    g_free(lookup->port);
    g_free(lookup->endpoint);
}

void lookup_free(Lookup *lookup)
{
    g_atomic_rc_box_release_full(lookup, clear);
}

static void finish(Lookup *lookup, const char *ip_address)
{
    if (ip_address)
        lookup->endpoint = g_strconcat("tcp://", ip_address, lookup->port, NULL);
    g_atomic_int_set(&lookup->is_done, true);
}

static void *resolve(void *data)
{
    g_autoptr(Lookup) lookup = data;
    const struct addrinfo wanted = {.ai_family = AF_INET, .ai_socktype = SOCK_STREAM};
    struct addrinfo *found = NULL;
    char number[NI_MAXHOST];
    bool is_known = getaddrinfo(lookup->host, NULL, &wanted, &found) == 0 &&
                    getnameinfo(found->ai_addr, found->ai_addrlen, number, sizeof number, NULL, 0,
                                NI_NUMERICHOST) == 0;
    g_clear_pointer(&found, freeaddrinfo);
    finish(lookup, is_known ? number : NULL);
    return NULL;
}

Lookup *lookup_start(const char *address)
{
    const char *colon = strrchr(address, ':');
    Lookup *lookup = g_atomic_rc_box_new0(Lookup);
    lookup->host = colon ? g_strndup(address, colon - address) : NULL;
    lookup->port = g_strdup(colon);
    if (!colon || *address == '[' || g_hostname_is_ip_address(lookup->host))
        finish(lookup, lookup->host);
    else
        g_thread_unref(g_thread_new("lookup", resolve, g_atomic_rc_box_acquire(lookup)));
    return lookup;
}

bool lookup_is_done(const Lookup *lookup)
{
    return g_atomic_int_get(&lookup->is_done);
}

const char *lookup_endpoint(const Lookup *lookup)
{
    return lookup->endpoint;
}
