/* Files within their limit of size, in which every row is a mistake. */
#include "tests/support/shell.h"

#include <string.h>
#include <sys/resource.h>

/* The sanitizers keep freed memory for a while, and pad the rest. */
#ifdef __SANITIZE_ADDRESS__
#define MAX_MEMORY_KIB (1000 * 1024)
#else
#define MAX_MEMORY_KIB (300 * 1024)
#endif

static void each_is_refused_in_little_memory_and_few_words(void **state)
{
    static const char *const cases[][2] = {
        {"{ echo login,name; yes a,b | head -n 4000000; } >teams.csv", "at most 150000 lines"},
        {"{ echo login,name; yes a,b | head -n 9000; } >teams.csv", "further mistakes are not"},
        {"{ echo login,name; seq -f t%g,b 50001; } >teams.csv", "at most 50000 accounts"},
        {"{ echo login,name; head -c 16000000 /dev/zero | tr '\\0' ,; } >teams.csv", "columns"},
        {"{ echo login,name; seq -s x 300000 | sed 's/$/,b/;p'; } >teams.csv", "is already on"},
        {"yes '1,2,3,a' | tr , '\\t' | head -n 2000000 >teams.tsv", "at most 150000 lines"},
        {"{ echo '[user]'; yes username=a | head -n 1300000 | sed G; } >users.txt", "at most"},
        {"{ printf '1\\t'; seq -s x 200000; } >groups.tsv;"
         " seq -f '%g,2,1,n' 2000 | tr , '\\t' >teams.tsv",
         "this name is longer"},
        {"{ echo '[{}'; yes ,{} | head -n 1000000; echo ']'; } >teams.json", "too many values"},
        {"echo login,name >teams.csv; { echo subtasks:; yes -- '- {}' | head -n 400000; } "
         ">>problems/sum/problem.yaml",
         "more than 5000 subtasks"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *folder = scratch_folder();
        shell(folder, "agon init cup; cd cup; rm teams.csv; %s", cases[i][0]);

        Ran ran = shell_try(folder, "agon check cup 2>&1");

        assert_int_equal(ran.status, 2);
        assert_non_null(strstr(ran.out, cases[i][1]));
        assert_in_range(strlen(ran.out), 1, 300000);
        struct rusage usage;
        getrusage(RUSAGE_CHILDREN, &usage);
        assert_in_range(usage.ru_maxrss, 1, MAX_MEMORY_KIB);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_is_refused_in_little_memory_and_few_words),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
