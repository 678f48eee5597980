// Search for the first second by which k croaks were heard, counting them by inclusion-exclusion.
#include <cstdio>
#include <numeric>

int frogs;
long long periods[10];

// Counts the multiples of step, up to time, at which a frog from `first` on croaks.
long long heard(long long time, int first, long long step)
{
    long long count = 0;
    for (int i = first; i < frogs; i++) {
        long long factor = periods[i] / std::gcd(step, periods[i]);
        if (step > time / factor) // They never meet in time, and the product might overflow.
            continue;
        long long together = step * factor;
        count += time / together - heard(time, i + 1, together);
    }
    return count;
}

int main()
{
    long long k;
    std::scanf("%d %lld", &frogs, &k);
    for (int i = 0; i < frogs; i++)
        std::scanf("%lld", &periods[i]);

    long long awake = 0, asleep = k * periods[0];
    while (asleep - awake > 1) {
        long long middle = (awake + asleep) / 2;
        if (heard(middle, 0, 1) >= k)
            asleep = middle;
        else
            awake = middle;
    }
    std::printf("%lld\n", asleep);
}
