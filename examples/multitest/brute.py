"""For each test, prints the number of pairs of equal values."""

from itertools import combinations

for _ in range(int(input())):
    input()
    print(sum(x == y for x, y in combinations(input().split(), 2)))
