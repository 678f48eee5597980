/* What watchers have yet to be told. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef enum {
    NEWS_RUNS,
    NEWS_CLARIFICATIONS,
    NEWS_REJUDGES,
    NEWS_RULINGS,
    NEWS_TASKS,
    NEWS_MEMBERS,
    NEWS_KIND_COUNT,
} NewsKind;

typedef struct {
    bool is_everything;
    bool has_contest;
    bool has_health;
    uint32_t first_log_entry;          /* Or 0. */
    GPtrArray *items[NEWS_KIND_COUNT]; /* On loan. */
} News;

void news_start(News *news);
void news_end(News *news);

void news_add(News *news, NewsKind kind, const void *item);
bool news_are_waiting(const News *news);
void news_drop_repeats(News *news);
void news_clear(News *news);
