#include "broker/ledger/clarifications.h"

#include "shared/base/translation.h"

void clarification_free(Clarification *clarification)
{
    g_free(clarification->question);
    g_free(clarification->category);
    g_free(clarification->answer);
    g_free(clarification->answered_by);
    g_free(clarification->room);
    g_free(clarification);
}

static Clarification *enter(Ledger *ledger, Clarification fields)
{
    Clarification *clarification = g_memdup2(&fields, sizeof fields);
    ledger->last_clarification = fields.id;
    g_ptr_array_add(ledger->clarifications, clarification);
    news_add(&ledger->news, NEWS_CLARIFICATIONS, clarification);
    return clarification;
}

static void set_answer(Clarification *clarification, const char *author, const char *answer,
                       bool is_public, const char *room)
{
    wire_read_text(&clarification->answer, answer);
    wire_read_text(&clarification->answered_by, author);
    clarification->is_public |= is_public;
    if (!clarification->room)
        clarification->room = g_strdup(room);
}

void clarifications_load(Ledger *ledger)
{
    g_autoptr(Rows) rows = store_read_all(
        ledger->store,
        "SELECT c.id, problem, team, question, asked_unix_ms, category, author, answer, is_public,"
        " room, answered_unix_ms FROM clarifications AS c"
        " LEFT JOIN answers AS a ON clarification = c.id ORDER BY c.id, a.id");
    Clarification *current = NULL;
    while (rows_next(rows)) {
        if (!current || current->id != rows_count(rows, 0))
            current = enter(ledger, (Clarification){
                                        .id = rows_count(rows, 0),
                                        .problem = ledger_problem_by_id(ledger, rows_text(rows, 1)),
                                        .is_general = !rows_text(rows, 1),
                                        .team = ledger_member(ledger, rows_text(rows, 2)),
                                        .question = g_strdup(rows_text(rows, 3)),
                                        .asked_unix_ms = rows_number(rows, 4),
                                        .category = g_strdup(rows_text(rows, 5)),
                                    });
        set_answer(current, rows_text(rows, 6), rows_text(rows, 7), rows_number(rows, 8),
                   rows_text(rows, 9));
        current->answered_unix_ms = rows_number(rows, 10);
    }
}

Clarification *clarifications_find(const Ledger *ledger, uint32_t id)
{
    return ledger_find(ledger->clarifications, id);
}

Clarification *clarifications_add(Ledger *ledger, int problem, const Member *team,
                                  const char *question, const char *category)
{
    const Problem *subject = problem < 0 ? NULL : ledger->problems->pdata[problem];
    int64_t id = store_write(
        ledger->store,
        "INSERT INTO clarifications (id, problem, team, question, asked_unix_ms, category)"
        " VALUES (?, ?, ?, ?, ?, ?)",
        NUMBER(ledger->last_clarification + 1), TEXT(subject ? subject->id : NULL),
        TEXT(team ? team->login : NULL), TEXT(question), NUMBER(ledger->now_unix_ms),
        TEXT(category));
    return enter(ledger, (Clarification){.id = (uint32_t)id,
                                         .problem = problem,
                                         .is_general = !subject,
                                         .team = team,
                                         .question = g_strdup(question),
                                         .category = g_strdup(category),
                                         .asked_unix_ms = ledger->now_unix_ms});
}

void clarifications_answer(Ledger *ledger, Clarification *clarification, const Member *author,
                           const char *answer, bool is_public, const char *room)
{
    store_write(
        ledger->store,
        "INSERT INTO answers (clarification, author, answer, is_public, answered_unix_ms, room)"
        " VALUES (?, ?, ?, ?, ?, ?)",
        NUMBER(clarification->id), TEXT(author->login), TEXT(answer), NUMBER(is_public),
        NUMBER(ledger->now_unix_ms), TEXT(room));
    set_answer(clarification, author->login, answer, is_public, room);
    clarification->answered_unix_ms = ledger->now_unix_ms;
    news_add(&ledger->news, NEWS_CLARIFICATIONS, clarification);
}

static char *describe_attempt(Attempt attempt)
{
    const char *verdict = attempt.verdict ? verdict_words(attempt.verdict) : "Pending";
    return attempt.has_score ? g_strdup_printf("%s (%s)", verdict, format_score(attempt.score).text)
                             : g_strdup(verdict);
}

void clarifications_tell_change(Ledger *ledger, const Run *run, Attempt before,
                                const Member *author)
{
    g_autofree char *was = describe_attempt(before);
    g_autofree char *is = describe_attempt(run_ruled_attempt(ledger, run));
    if (run->team->account->role != ROLE_TEAM || verdict_is_pending(before.verdict) ||
        g_str_equal(was, is)) {
        /* So the numbers that other teams see do not tell whether a hidden verdict has changed. */
        ledger->last_clarification += clock_hidden_from_contest_ms(ledger->terms->clock) <=
                                      clock_contest_ms(ledger->terms->clock, ledger->now_unix_ms);
        return;
    }
    g_autofree char *text = g_strdup_printf(REJUDGE_NOTICE, run->id, was, is);
    Clarification *notice =
        clarifications_add(ledger, (int)run->problem, run->team, NULL, "Rejudge");
    clarifications_answer(ledger, notice, author, text, false, NULL);
}
