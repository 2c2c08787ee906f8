n = int(input())
a = list(map(int, input().split()))
assert 1 <= n <= 200_000 and len(a) == n
assert all(abs(value) <= 10**9 for value in a)
