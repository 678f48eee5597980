#include "shared/contest/verdict.h"

#include "shared/base/error.h"
#include "shared/base/translation.h"

static const struct {
    const char *code;
    const char *words;
} verdicts[VERDICT_COUNT] = {
    [VERDICT_NONE] = {NULL, N_("Pending")},      [VERDICT_AC] = {"AC", N_("Accepted")},
    [VERDICT_WA] = {"WA", N_("Wrong answer")},   [VERDICT_PE] = {"PE", N_("Wrong format")},
    [VERDICT_TLE] = {"TLE", N_("Time limit")},   [VERDICT_MLE] = {"MLE", N_("Memory limit")},
    [VERDICT_OLE] = {"OLE", N_("Output limit")}, [VERDICT_RTE] = {"RTE", N_("Run-time error")},
    [VERDICT_SV] = {"SV", N_("Forbidden call")}, [VERDICT_CE] = {"CE", N_("Compile error")},
    [VERDICT_JE] = {"JE", N_("Judge error")},
};

const char *verdict_code(Verdict verdict)
{
    return verdicts[verdict < VERDICT_COUNT ? verdict : VERDICT_NONE].code;
}

const char *verdict_words(Verdict verdict)
{
    return verdicts[verdict < VERDICT_COUNT ? verdict : VERDICT_NONE].words;
}

Verdict verdict_parse(const char *code)
{
    for (Verdict verdict = VERDICT_AC; verdict < VERDICT_COUNT; verdict++)
        if (g_ascii_strcasecmp(code, verdicts[verdict].code) == 0)
            return verdict;
    return VERDICT_NONE;
}

bool verdict_is_pending(Verdict verdict)
{
    return verdict == VERDICT_NONE || verdict == VERDICT_JE;
}

int verdict_exit_status(Verdict verdict)
{
    if (verdict_is_pending(verdict))
        return ERROR_UNAVAILABLE;
    return verdict == VERDICT_AC ? 0 : ERROR_REFUSED;
}
