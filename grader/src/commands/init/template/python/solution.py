input()
first, *rest = map(int, input().split())
best = run = first
for value in rest:
    run = max(run, 0) + value
    best = max(best, run)
print(best)
