#include "tester/check/difference.h"

#include "shared/base/files.h"
#include "shared/base/units.h"
#include "tester/check/compare.h"

#define NEAR_BYTES (MAX_EXCERPT_BYTES * 3 / 4)
#define MAX_LEAD_BYTES (MAX_EXCERPT_BYTES / 4)
#define LEAD_BYTES 32

/* The two files may differ in white space before the place, so they are lined up by whole lines; or
 * by tokens, where lines are too long; or by bytes, within one long token. */
typedef struct {
    bool (*starts_after)(int previous, int byte);
    int count;
} Lead;

static bool starts_line(int previous, int byte)
{
    return previous == '\n';
}

static bool starts_token(int previous, int byte)
{
    return is_space(previous) && !is_space(byte);
}

static const Lead leads[] = {{starts_line, 4}, {starts_token, 8}};

typedef struct {
    OutputReader reader;
    int64_t offset; /* Of the difference. */
    int64_t start;  /* Of the excerpt. */
} ComparedFile;

/* Sets the start that many lines or tokens back, or as many as are near. Gives their number. */
static int step_back(ComparedFile *side, const Lead *lead, int most)
{
    int64_t farthest = MAX(side->offset - MAX_LEAD_BYTES, 0);
    reader_byte_at(&side->reader, MAX(farthest - 1, 0)); /* One window then serves all steps. */
    int count = 0;
    for (int64_t offset = side->offset; offset >= farthest && count < most; offset--) {
        int previous = offset ? reader_byte_at(&side->reader, offset - 1) : '\n';
        if (lead->starts_after(previous, reader_byte_at(&side->reader, offset))) {
            side->start = offset;
            count++;
        }
    }
    return count;
}

static bool line_up(ComparedFile *answer, ComparedFile *output, const Lead *lead)
{
    int count = step_back(output, lead, step_back(answer, lead, lead->count));
    return step_back(answer, lead, count) > 0;
}

static Excerpt excerpt_of(ComparedFile *side)
{
    int fd = side->reader.fd;
    return (Excerpt){.head = file_read_part(fd, side->start, MAX_EXCERPT_BYTES),
                     .size_bytes = lseek(fd, 0, SEEK_END),
                     .skipped_bytes = side->start,
                     .skipped_lines = reader_lines_before(&side->reader, side->start)};
}

static ComparedFile *side_new(int fd, int64_t token_offset, int64_t shared_bytes)
{
    ComparedFile *side = g_new(ComparedFile, 1);
    reader_init(&side->reader, fd);
    side->offset = token_offset + shared_bytes;
    return side;
}

void difference_excerpt(const Comparison *comparison, int answer_fd, int output_fd,
                        TestResult *result)
{
    Mismatch place;
    if (!compare_locate(comparison, answer_fd, output_fd, &place) ||
        MAX(place.answer_offset, place.output_offset) + place.shared_bytes < NEAR_BYTES)
        return;
    g_autofree ComparedFile *answer = side_new(answer_fd, place.answer_offset, place.shared_bytes);
    g_autofree ComparedFile *output = side_new(output_fd, place.output_offset, place.shared_bytes);
    if (!line_up(answer, output, &leads[0]) && !line_up(answer, output, &leads[1])) {
        answer->start = answer->offset - MIN(place.shared_bytes, LEAD_BYTES);
        output->start = output->offset - MIN(place.shared_bytes, LEAD_BYTES);
    }
    g_clear_pointer(&result->output.head, g_bytes_unref);
    result->output = excerpt_of(output);
    result->answer = excerpt_of(answer);
}
