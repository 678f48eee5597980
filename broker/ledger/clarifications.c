#include "broker/ledger/clarifications.h"

void clarification_free(Clarification *clarification)
{
    g_free(clarification->question);
    g_free(clarification->answer);
    g_free(clarification->answered_by);
    g_free(clarification);
}

static Clarification *enter(Ledger *ledger, int64_t id, int problem, const Member *team,
                            const char *question, int64_t asked_unix_ms)
{
    Clarification *clarification = g_new(Clarification, 1);
    *clarification = (Clarification){.id = (uint32_t)id,
                                     .problem = problem,
                                     .team = team,
                                     .question = g_strdup(question),
                                     .asked_unix_ms = asked_unix_ms};
    g_ptr_array_add(ledger->clarifications, clarification);
    g_ptr_array_add(ledger->news.clarifications, clarification);
    return clarification;
}

static void set_answer(Clarification *clarification, const char *author, const char *answer,
                       bool is_public, int64_t answered_unix_ms)
{
    g_free(clarification->answer);
    g_free(clarification->answered_by);
    clarification->answer = g_strdup(answer);
    clarification->answered_by = g_strdup(author);
    clarification->answered_unix_ms = answered_unix_ms;
    clarification->is_public |= is_public;
}

void clarifications_load(Ledger *ledger)
{
    g_autoptr(Rows) rows = store_read_all(
        ledger->store,
        "SELECT c.id, problem, team, question, asked_unix_ms, author, answer, is_public,"
        " answered_unix_ms FROM clarifications AS c LEFT JOIN answers AS a ON clarification = c.id"
        " ORDER BY c.id, a.id");
    Clarification *current = NULL;
    while (rows_next(rows)) {
        if (!current || current->id != rows_count(rows, 0))
            current = enter(ledger, rows_number(rows, 0),
                            ledger_problem_by_id(ledger, rows_text(rows, 1)),
                            ledger_member(ledger, rows_text(rows, 2)), rows_text(rows, 3),
                            rows_number(rows, 4));
        if (rows_text(rows, 6))
            set_answer(current, rows_text(rows, 5), rows_text(rows, 6), rows_number(rows, 7),
                       rows_number(rows, 8));
    }
}

Clarification *clarifications_find(const Ledger *ledger, uint32_t id)
{
    for (guint i = 0; i < ledger->clarifications->len; i++)
        if (((Clarification *)ledger->clarifications->pdata[i])->id == id)
            return ledger->clarifications->pdata[i];
    return NULL;
}

Clarification *clarifications_add(Ledger *ledger, int problem, const Member *team,
                                  const char *question)
{
    const Problem *subject = problem < 0 ? NULL : ledger->problems->pdata[problem];
    int64_t now_unix_ms = ledger->now_unix_ms;
    int64_t id = store_write(ledger->store, "INSERT INTO clarifications VALUES (NULL, ?, ?, ?, ?)",
                             TEXT(subject ? subject->id : NULL), TEXT(team ? team->login : NULL),
                             TEXT(question), NUMBER(now_unix_ms));
    return enter(ledger, id, problem, team, question, now_unix_ms);
}

void clarifications_answer(Ledger *ledger, Clarification *clarification, const Member *author,
                           const char *answer, bool is_public)
{
    int64_t now_unix_ms = ledger->now_unix_ms;
    store_write(ledger->store, "INSERT INTO answers VALUES (NULL, ?, ?, ?, ?, ?)",
                NUMBER(clarification->id), TEXT(author->login), TEXT(answer), NUMBER(is_public),
                NUMBER(now_unix_ms));
    set_answer(clarification, author->login, answer, is_public, now_unix_ms);
    g_ptr_array_add(ledger->news.clarifications, clarification);
}
