# Wrong: picks weights that are nearly equal, but there is only one of each.
n, k, s = map(int, input().split())
if k <= s <= k * n:
    print(*((s + i) // k for i in range(k)))
else:
    print("impossible")
