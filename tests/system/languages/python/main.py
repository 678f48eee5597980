import collections, decimal, random, sys, threading
from helper import answer


def descend(depth):
    return depth and descend(depth - 1) + 1


task = input()
if task == "c":
    raise ValueError("on purpose")
if task == "g":
    blocks = [[i] * 125000 for i in range(1000)]
if task == "b":
    block = [1] * 25000000
    for i in range(400):
        garbage = [i] * 125000
if task == "r":
    sys.setrecursionlimit(1000000)
    descend(100000)
if task == "t":
    threading.stack_size(64 << 20)
    thread = threading.Thread(target=descend, args=(100,))
    thread.start()
    thread.join()
print(answer())
