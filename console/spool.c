#include "console/spool.h"

#include "console/locker.h"
#include "shared/base/files.h"

#include <inttypes.h>
#include <sodium.h>
#include <string.h>

#define REQUEST ".request"
#define REPLY ".reply"

static void parcel_free(void *data)
{
    Parcel *parcel = data;
    g_free(parcel->name);
    wire_free(parcel->request);
    g_free(parcel->refusal);
    g_free(parcel);
}

/* Takes the request. */
static Parcel *append(Spool *spool, const char *name, Wire__Request *request)
{
    Parcel *parcel = g_new(Parcel, 1);
    *parcel = (Parcel){spool, ++spool->last_number, g_strdup(name), .request = request};
    g_ptr_array_add(spool->parcels, parcel);
    return parcel;
}

/* Of the requests in a locker, the oldest first. */
static GPtrArray *list_names(const char *folder)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) files = folder_list(folder, NULL);
    for (size_t i = 0; files && files[i]; i++)
        if (g_str_has_suffix(files[i], REQUEST))
            g_ptr_array_add(names, g_strndup(files[i], strlen(files[i]) - strlen(REQUEST)));
    return names;
}

static Wire__Request *read_request(const char *folder, const char *name)
{
    g_autofree char *file = g_strconcat(name, REQUEST, NULL);
    g_autoptr(Wire__Request) request = locker_get(folder, file, &wire__request__descriptor);
    bool is_sound = request && request->body_case == WIRE__REQUEST__BODY_SUBMIT &&
                    request->submit->n_sources > 0;
    return is_sound ? g_steal_pointer(&request) : NULL;
}

static Wire__Reply *read_reply(const char *folder, const char *name)
{
    g_autofree char *file = g_strconcat(name, REPLY, NULL);
    return locker_get(folder, file, &wire__reply__descriptor);
}

static void load(Spool *spool, const char *name)
{
    g_autoptr(Wire__Reply) reply = read_reply(spool->folder, name);
    bool is_open = !reply || reply->body_case == WIRE__REPLY__BODY_FAILURE;
    Wire__Request *request = is_open ? read_request(spool->folder, name) : NULL;
    if (!request)
        return;
    Parcel *parcel = append(spool, name, request);
    parcel->refusal = reply ? g_strdup(reply->failure->message) : NULL;
    parcel->is_on_disk = true;
    parcel->may_have_arrived = !reply;
}

void spool_reload(Spool *spool)
{
    for (guint i = spool->parcels->len; i-- > 0;)
        if (((const Parcel *)spool->parcels->pdata[i])->is_on_disk)
            g_ptr_array_remove_index(spool->parcels, i);
    g_autoptr(GPtrArray) names = list_names(spool->folder);
    for (guint i = 0; i < names->len; i++)
        load(spool, names->pdata[i]);
}

Spool *spool_open(const char *root, const Wire__Welcome *owner)
{
    Spool *spool = g_new(Spool, 1);
    *spool = (Spool){locker_folder(root, owner), g_strdup(owner->contest_id),
                     .parcels = g_ptr_array_new_with_free_func(parcel_free)};
    spool_reload(spool);
    return spool;
}

void spool_free(Spool *spool)
{
    g_free(spool->folder);
    g_free(spool->contest_id);
    g_ptr_array_unref(spool->parcels);
    g_free(spool);
}

void spool_address(const Spool *spool, Wire__Request *request)
{
    request->contest_id = spool->contest_id;
    for (request->id = 0; request->id == 0;)
        randombytes_buf(&request->id, sizeof request->id);
}

Parcel *spool_add(Spool *spool, const Wire__Request *request, GError **error)
{
    g_autofree char *name =
        g_strdup_printf("%" PRId64 "-%016" PRIx64, g_get_real_time(), request->id);
    g_autofree char *file = g_strconcat(name, REQUEST, NULL);
    Parcel *parcel = append(spool, name, wire_clone(request));
    parcel->is_on_disk = locker_put(spool->folder, file, request, error);
    return parcel;
}

/* If this fails the request is sent again, and gets the same answer. */
static void keep_reply(const Parcel *parcel, const Wire__Reply *reply)
{
    g_autofree char *file = g_strconcat(parcel->name, REPLY, NULL);
    locker_put(parcel->spool->folder, file, reply, NULL);
}

void parcel_confirm(Parcel *parcel, const Wire__Reply *receipt)
{
    keep_reply(parcel, receipt);
    g_ptr_array_remove(parcel->spool->parcels, parcel);
}

void parcel_refuse(Parcel *parcel, const char *reason)
{
    parcel->refusal = g_strdup(reason);
    parcel->may_have_arrived = false;
    Wire__Failure failure = WIRE__FAILURE__INIT;
    failure.message = parcel->refusal;
    Wire__Reply reply = WIRE__REPLY__INIT;
    reply.body_case = WIRE__REPLY__BODY_FAILURE;
    reply.failure = &failure;
    keep_reply(parcel, &reply);
}

void parcel_cancel(Parcel *parcel)
{
    const char *const endings[] = {REQUEST, REPLY};
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        g_autofree char *path =
            g_strconcat(parcel->spool->folder, "/", parcel->name, endings[i], NULL);
        unlink(path);
    }
    g_ptr_array_remove(parcel->spool->parcels, parcel);
}

Parcel *spool_parcel(const Spool *spool, uint32_t number)
{
    for (guint i = 0; i < spool->parcels->len; i++)
        if (((const Parcel *)spool->parcels->pdata[i])->number == number)
            return spool->parcels->pdata[i];
    return NULL;
}

const Parcel *spool_waiting_twin(const Spool *spool, const Wire__Submit *submit)
{
    g_autoptr(GBytes) wanted = wire_pack(submit);
    for (guint i = 0; i < spool->parcels->len; i++) {
        const Parcel *parcel = spool->parcels->pdata[i];
        g_autoptr(GBytes) packed = wire_pack(parcel->request->submit);
        if (!parcel->refusal && g_bytes_equal(packed, wanted))
            return parcel;
    }
    return NULL;
}

unsigned spools_count_waiting(const char *root)
{
    unsigned count = 0;
    g_auto(GStrv) lockers = folder_list(root, NULL);
    for (size_t i = 0; lockers && lockers[i]; i++) {
        g_autofree char *folder = g_build_filename(root, lockers[i], NULL);
        g_autoptr(GPtrArray) names = list_names(folder);
        for (guint j = 0; j < names->len; j++) {
            g_autoptr(Wire__Reply) reply = read_reply(folder, names->pdata[j]);
            count += !reply;
        }
    }
    return count;
}
