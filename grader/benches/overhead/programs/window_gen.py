"""Prints a small input for window.cpp, as a contestant's generator would."""

import random
import sys

random.seed(int(sys.argv[1]))
n = random.randint(1, 10)
print(n, random.randint(1, n))
print(*(random.randint(-(10**9), 10**9) for _ in range(n)))
