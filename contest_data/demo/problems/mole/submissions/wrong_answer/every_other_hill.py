# Wrong: it does catch up with her, but needs far too many knocks.
input()
hill = 1
while True:
    print(hill, flush=True)
    if input() == "here":
        break
    hill += 2
