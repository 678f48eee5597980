/* An ICPC output validator, called as: validator INPUT ANSWER FEEDBACK_FOLDER < OUTPUT
 * It exits with 42 to accept and 43 to reject; anything else is a judge error. */
#include <ctype.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ACCEPT = 42, REJECT = 43, MOST_PUMPKINS = 1000, WORD_BYTES = 32 };

static const char *feedback_folder;

/* Only the jury sees the reason. */
static _Noreturn void reject(const char *format, ...)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/judgemessage.txt", feedback_folder);
    FILE *message = fopen(path, "w");
    if (!message)
        exit(EXIT_FAILURE);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(message, format, arguments);
    va_end(arguments);
    exit(REJECT);
}

/* The next word of the team's output, in lower case. False at the end. */
static bool read_word(char word[WORD_BYTES])
{
    int c = getchar();
    while (isspace(c))
        c = getchar();
    int length = 0;
    for (; c != EOF && !isspace(c); c = getchar()) {
        if (length == WORD_BYTES - 1)
            reject("a word is too long");
        word[length++] = isgraph(c) ? (char)tolower(c) : '?';
    }
    word[length] = '\0';
    return length > 0;
}

static void check_choice(int n, int k, int s)
{
    bool is_taken[MOST_PUMPKINS + 1] = {false};
    long total = 0;
    for (int count = 0; count < k; count++) {
        char word[WORD_BYTES], *end;
        if (!read_word(word))
            reject("expected %d pumpkins, found %d", k, count);
        long weight = strtol(word, &end, 10);
        if (*end || weight < 1 || weight > n)
            reject("expected a weight from 1 to %d, found \"%s\"", n, word);
        if (is_taken[weight])
            reject("the pumpkin of %ld kg is picked twice", weight);
        is_taken[weight] = true;
        total += weight;
    }
    if (total != s)
        reject("the pumpkins weigh %ld kg, not %d", total, s);
}

int main(int argc, char **argv)
{
    FILE *input = argc >= 4 ? fopen(argv[1], "r") : NULL;
    int n, k, s;
    if (!input || fscanf(input, "%d %d %d", &n, &k, &s) != 3 || n > MOST_PUMPKINS)
        return EXIT_FAILURE;
    feedback_folder = argv[3];

    /* Every total between those of the k lightest and the k heaviest can be made. */
    int lightest = k * (k + 1) / 2;
    char word[WORD_BYTES];
    if (s >= lightest && s <= lightest + k * (n - k))
        check_choice(n, k, s);
    else if (!read_word(word) || strcmp(word, "impossible") != 0)
        reject("expected \"impossible\", found \"%s\"", word);
    if (read_word(word))
        reject("expected the end of the output, found \"%s\"", word);
    return ACCEPT;
}
