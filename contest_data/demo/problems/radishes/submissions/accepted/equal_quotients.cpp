// Many numbers of rows allow the same longest row, so they are counted together.
#include <cstdio>

int main()
{
    long long seeds, beds = 0;
    std::scanf("%lld", &seeds);
    for (long long rows = 1; rows <= seeds;) {
        long long longest = seeds / rows;
        long long next = seeds / longest + 1;
        beds += longest * (next - rows);
        rows = next;
    }
    std::printf("%lld\n", beds);
}
