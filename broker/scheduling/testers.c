#include "broker/scheduling/testers.h"

#include "shared/base/text.h"

#include <string.h>

#define SPEED_SLACK_PERCENT 20

static void tester_free(void *data)
{
    Tester *tester = data;
    g_free(tester->address);
    wire_free(tester->offer);
    g_free(tester->last_fault);
    g_free(tester);
}

GPtrArray *testers_new(void)
{
    return g_ptr_array_new_with_free_func(tester_free);
}

Tester *testers_join(GPtrArray *testers, const Member *member, const char *address,
                     int64_t now_unix_ms)
{
    Tester *tester = g_new(Tester, 1);
    *tester = (Tester){.member = member,
                       .address = g_strdup(address),
                       .is_online = true,
                       .since_unix_ms = now_unix_ms};
    for (guint i = testers->len; i-- > 0;) {
        const Tester *earlier = testers->pdata[i];
        if (earlier->member != member || earlier->is_online)
            continue;
        tester->judged_count += earlier->judged_count;
        g_ptr_array_remove_index(testers, i);
    }
    g_ptr_array_add(testers, tester);
    return tester;
}

void testers_leave(GPtrArray *testers, Tester *tester, int64_t now_unix_ms)
{
    tester->is_online = false;
    tester->since_unix_ms = now_unix_ms;
    /* A tester that reconnects is often back before its old session has been missed. */
    for (guint i = 0; i < testers->len; i++) {
        Tester *other = testers->pdata[i];
        if (other->is_online && other->member == tester->member &&
            strcmp(other->address, tester->address) == 0) {
            other->judged_count += tester->judged_count;
            g_ptr_array_remove(testers, tester);
            return;
        }
    }
}

void tester_set_offer(Tester *tester, const Wire__Offer *offer)
{
    wire_free(tester->offer);
    tester->offer = wire_clone(offer);
}

static const Wire__Toolchain *find_toolchain(const Tester *tester, const char *language)
{
    for (size_t i = 0; i < tester->offer->n_toolchains; i++)
        if (strcmp(tester->offer->toolchains[i]->language, language) == 0)
            return tester->offer->toolchains[i];
    return NULL;
}

bool tester_has_language(const Tester *tester, const char *language)
{
    const Wire__Toolchain *toolchain = find_toolchain(tester, language);
    return toolchain && !*toolchain->fault;
}

bool tester_has_tried(const Tester *tester, const char *language)
{
    return find_toolchain(tester, language) != NULL;
}

bool testers_have_language(const GPtrArray *testers, const char *language)
{
    for (guint i = 0; i < testers->len; i++)
        if (tester_has_language(testers->pdata[i], language))
            return true;
    return false;
}

bool testers_offer_language(const GPtrArray *testers, const Settings *settings,
                            const Language *language)
{
    if (language->marker_files[0])
        return false;
    if (settings->languages)
        return text_index_of(language->id, (const char *const *)settings->languages,
                             g_strv_length(settings->languages)) >= 0;
    bool was_tried = false;
    for (guint i = 0; i < testers->len; i++)
        was_tried |= tester_has_tried(testers->pdata[i], language->id);
    return !was_tried || testers_have_language(testers, language->id);
}

static const char *version_on(const Tester *tester, const char *language)
{
    bool has_it = tester->is_online && tester_has_language(tester, language);
    return has_it ? find_toolchain(tester, language)->version : NULL;
}

const char *testers_version(const GPtrArray *testers, const char *language)
{
    const char *version = NULL;
    for (guint i = 0; !version && i < testers->len; i++)
        version = version_on(testers->pdata[i], language);
    return version;
}

/* Of equally common ones, that of the tester that came first. */
static const char *usual_version(const GPtrArray *testers, const char *language)
{
    const char *usual = NULL;
    for (guint i = 0, most = 0; i < testers->len; i++) {
        const char *version = version_on(testers->pdata[i], language);
        guint count = 0;
        for (guint j = 0; version && j < testers->len; j++)
            count += g_strcmp0(version_on(testers->pdata[j], language), version) == 0;
        usual = count > most ? version : usual;
        most = MAX(most, count);
    }
    return usual;
}

static int compare_speeds(const void *a, const void *b)
{
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

static uint32_t median_speed(const GPtrArray *testers)
{
    g_autoptr(GArray) speeds = g_array_new(false, false, sizeof(uint32_t));
    for (guint i = 0; i < testers->len; i++) {
        const Tester *tester = testers->pdata[i];
        if (tester->is_online && tester->offer->speed)
            g_array_append_val(speeds, tester->offer->speed);
    }
    g_array_sort(speeds, compare_speeds);
    return speeds->len ? g_array_index(speeds, uint32_t, speeds->len / 2) : 0;
}

GStrv testers_differences(const GPtrArray *testers, const Tester *tester)
{
    g_autoptr(GStrvBuilder) differences = g_strv_builder_new();
    for (size_t i = 0; i < tester->offer->n_toolchains; i++) {
        const char *language = tester->offer->toolchains[i]->language;
        const char *own = version_on(tester, language);
        const char *usual = usual_version(testers, language);
        if (!own || g_strcmp0(own, usual) == 0)
            continue;
        g_autofree char *words =
            g_strdup_printf("%s is \"%s\" here, and \"%s\" elsewhere", language, own, usual);
        g_strv_builder_add(differences, words);
    }
    uint32_t median = median_speed(testers);
    uint64_t percent =
        median && tester->is_online ? UINT64_C(100) * tester->offer->speed / median : 0;
    g_autofree char *speed =
        g_strdup_printf("it runs at %u%% of the others' speed", (unsigned)percent);
    if (percent && (percent < 100 - SPEED_SLACK_PERCENT || percent > 100 + SPEED_SLACK_PERCENT))
        g_strv_builder_add(differences, speed);
    return g_strv_builder_end(differences);
}
