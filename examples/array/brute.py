"""Prints the largest sum of k consecutive values."""

n, k = map(int, input().split())
a = list(map(int, input().split()))
print(max(sum(a[start : start + k]) for start in range(n - k + 1)))
