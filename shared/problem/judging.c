#include "shared/problem/judging.h"

TestResult *test_result_new(uint32_t test, Verdict verdict)
{
    TestResult *result = g_new(TestResult, 1);
    *result = (TestResult){.test = test, .verdict = verdict};
    return result;
}

void test_result_free(TestResult *result)
{
    g_free(result->message);
    g_bytes_unref(result->output.head);
    g_bytes_unref(result->errors.head);
    g_bytes_unref(result->answer.head);
    g_free(result);
}

void test_result_say(TestResult *result, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_free(result->message);
    result->message = *message ? g_steal_pointer(&message) : NULL;
}

Judging *judging_new(void)
{
    Judging *judging = g_new0(Judging, 1);
    judging->results = g_ptr_array_new_with_free_func((GDestroyNotify)test_result_free);
    judging->subtask_scores = g_array_new(false, false, sizeof(Score));
    return judging;
}

void judging_free(Judging *judging)
{
    g_free(judging->compiler_output);
    g_free(judging->fault);
    g_ptr_array_unref(judging->results);
    g_array_unref(judging->subtask_scores);
    g_free(judging);
}

const TestResult *judging_failure(const Judging *judging)
{
    for (guint i = 0; i < judging->results->len; i++)
        if (((const TestResult *)judging->results->pdata[i])->test + 1 ==
            judging->outcome.failed_test)
            return judging->results->pdata[i];
    return NULL;
}
