# Crashes: each column is one call deeper, and Python allows about a thousand.
from functools import cache

MODULUS = 10**9 + 7

shelves, n = map(int, input().split())
columns = [mask for mask in range(1 << shelves) if not mask & mask << 1]


@cache
def ways(remaining, last):
    if remaining == 0:
        return 1
    near = last | last << 1 | last >> 1
    return sum(ways(remaining - 1, b) for b in columns if not b & near) % MODULUS


print(ways(n, 0))
