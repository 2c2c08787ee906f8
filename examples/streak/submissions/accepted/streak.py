# The length of the longest stretch in which each number is greater than the one before.
n = int(input())
a = list(map(int, input().split()))
best = run = 1
for i in range(1, n):
    if a[i] > a[i - 1]:
        run += 1
    else:
        run = 1
    best = max(best, run)
print(best)
