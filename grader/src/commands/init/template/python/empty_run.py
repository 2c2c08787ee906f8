# Wrong: it allows a run of no numbers.
input()
best = run = 0
for value in map(int, input().split()):
    run = max(run + value, 0)
    best = max(best, run)
print(best)
