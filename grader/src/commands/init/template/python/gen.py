# Usage: gen.py SEED N
import random
import sys

seed, n = map(int, sys.argv[1:])
random.seed(seed)
print(n)
print(*(random.randint(-100, 100) for _ in range(n)))
