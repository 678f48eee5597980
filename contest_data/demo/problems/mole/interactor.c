/* A test holds n and the mole's first hill. Exit status 42 accepts, and 43 rejects. */
#include <stdio.h>

enum { ACCEPTED = 42, REJECTED = 43, MOST_KNOCKS = 20, LAST_HILL = 2000000 };

static int reject(const char *reason, int knock)
{
    fprintf(stderr, "knock %d: %s\n", knock, reason);
    return REJECTED;
}

int main(int argc, char **argv)
{
    int hills, mole;
    FILE *test = fopen(argv[1], "r");
    if (!test || fscanf(test, "%d %d", &hills, &mole) != 2)
        return 1;
    setvbuf(stdout, NULL, _IOLBF, 0);
    printf("%d\n", hills);
    for (int knock = 1; knock <= MOST_KNOCKS; knock++, mole++) {
        long long hill;
        if (scanf("%lld", &hill) != 1 || hill < 1 || hill > LAST_HILL)
            return reject("expected the number of a hill", knock);
        puts(mole == hill ? "here" : mole < hill ? "left" : "right");
        if (mole == hill)
            return ACCEPTED;
    }
    return reject("the mole is still at large", MOST_KNOCKS);
}
