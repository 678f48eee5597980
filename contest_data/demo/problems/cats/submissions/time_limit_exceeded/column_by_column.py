# Too slow: takes one step for each of up to 10^18 columns.
MODULUS = 10**9 + 7

shelves, n = map(int, input().split())
columns = [mask for mask in range(1 << shelves) if not mask & mask << 1]

ways = {0: 1}
for _ in range(n):
    ways = {
        b: sum(ways[a] for a in ways if not a & (b | b << 1 | b >> 1)) % MODULUS
        for b in columns
    }
print(sum(ways.values()) % MODULUS)
