import random
import sys

random.seed(int(sys.argv[1]))
n = int(sys.argv[2])
print(n, random.randint(1, n))
print(*(random.randrange(10**9) for _ in range(n)))
