// Start from the k lightest pumpkins. Then swap each, heaviest first, for the heaviest free one
// that does not overshoot.
#include <algorithm>
#include <cstdio>

int main()
{
    int n, k, s;
    std::scanf("%d %d %d", &n, &k, &s);
    int missing = s - k * (k + 1) / 2;
    if (missing < 0 || missing > k * (n - k)) {
        std::puts("impossible");
        return 0;
    }
    for (int weight = k; weight >= 1; weight--) {
        int gain = std::min(missing, n - k);
        missing -= gain;
        std::printf("%d%c", weight + gain, weight > 1 ? ' ' : '\n');
    }
}
