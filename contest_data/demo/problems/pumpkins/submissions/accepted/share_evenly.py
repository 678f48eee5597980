# Start from the k lightest pumpkins and share the missing weight evenly.
# The heaviest ones take what is left over, so all stay different.
n, k, s = map(int, input().split())
missing = s - k * (k + 1) // 2
if 0 <= missing <= k * (n - k):
    share, left_over = divmod(missing, k)
    print(*(w + share + (w > k - left_over) for w in range(1, k + 1)))
else:
    print("impossible")
