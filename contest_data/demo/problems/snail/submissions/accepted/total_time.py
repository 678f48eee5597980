centimetres = hours = 0
for _ in range(int(input())):
    length, speed = map(int, input().split())
    centimetres += length
    hours += length / speed
print(centimetres / hours)
