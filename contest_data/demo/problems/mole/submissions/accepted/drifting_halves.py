low, high = 1, int(input())
while True:
    hill = (low + high) // 2
    print(hill, flush=True)
    side = input()
    if side == "here":
        break
    low, high = (low + 1, hill) if side == "left" else (hill + 2, high + 1)
