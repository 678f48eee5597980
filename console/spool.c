#include "console/spool.h"

#include "console/locker.h"
#include "shared/base/files.h"

#include <inttypes.h>
#include <sodium.h>
#include <string.h>

#define REQUEST ".request"
#define REPLY ".reply"
#define WELCOME ".welcome"

static uint64_t new_id(void)
{
    uint64_t id = 0;
    while (id == 0)
        randombytes_buf(&id, sizeof id);
    return id;
}

static void parcel_free(void *data)
{
    Parcel *parcel = data;
    g_free(parcel->name);
    wire_free(parcel->request);
    g_free(parcel->refusal);
    g_free(parcel->hitch);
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

static bool is_of_earlier_broker(const Spool *spool, const char *name, const Wire__Reply *reply)
{
    if (reply->body_case != WIRE__REPLY__BODY_RECEIPT || reply->receipt->voucher.len == 0)
        return false;
    g_autofree char *file = g_strconcat(name, WELCOME, NULL);
    Wire__Welcome *then = locker_get(spool->folder, file, &wire__welcome__descriptor);
    bool is_earlier = !then || then->epoch < spool->owner->epoch;
    wire_free(then);
    return is_earlier;
}

static void load(Spool *spool, const char *name)
{
    g_autoptr(Wire__Reply) reply = read_reply(spool->folder, name);
    bool is_refused = reply && reply->body_case == WIRE__REPLY__BODY_FAILURE;
    bool is_owed = reply && is_of_earlier_broker(spool, name, reply);
    Wire__Request *request =
        !reply || is_refused || is_owed ? read_request(spool->folder, name) : NULL;
    if (!request)
        return;
    if (is_owed) {
        request->id = new_id();
        request->submit->voucher = reply->receipt->voucher;
        reply->receipt->voucher = (ProtobufCBinaryData){0};
    }
    Parcel *parcel = append(spool, name, request);
    parcel->refusal = is_refused ? g_strdup(reply->failure->message) : NULL;
    parcel->is_on_disk = true;
    parcel->may_have_arrived = !is_refused;
}

void spool_reload(Spool *spool, const Wire__Welcome *owner)
{
    wire_free(spool->owner);
    spool->owner = wire_clone(owner);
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
    *spool =
        (Spool){locker_folder(root, owner), .parcels = g_ptr_array_new_with_free_func(parcel_free)};
    spool_reload(spool, owner);
    return spool;
}

void spool_free(Spool *spool)
{
    g_free(spool->folder);
    wire_free(spool->owner);
    g_ptr_array_unref(spool->parcels);
    g_free(spool);
}

void spool_address(const Spool *spool, Wire__Request *request)
{
    request->contest_id = spool->owner->contest_id;
    request->id = new_id();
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

bool parcel_has_voucher(const Parcel *parcel)
{
    return parcel->request->submit->voucher.len > 0;
}

void parcel_confirm(Parcel *parcel, const Wire__Reply *receipt)
{
    g_autofree char *file = g_strconcat(parcel->name, WELCOME, NULL);
    keep_reply(parcel, receipt);
    locker_put(parcel->spool->folder, file, parcel->spool->owner, NULL);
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
    if (!parcel_has_voucher(parcel))
        keep_reply(parcel, &reply);
}

void parcel_cancel(Parcel *parcel)
{
    const char *const endings[] = {REQUEST, REPLY};
    for (size_t i = 0; !parcel_has_voucher(parcel) && i < G_N_ELEMENTS(endings); i++) {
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
