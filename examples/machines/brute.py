"""Prints the least time in which the machines make t products, by trying every second."""

n, t = map(int, input().split())
periods = list(map(int, input().split()))
time = 0
while sum(time // period for period in periods) < t:
    time += 1
print(time)
