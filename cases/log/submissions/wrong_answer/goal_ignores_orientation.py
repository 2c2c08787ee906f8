# Stops as soon as the centre is on the goal's centre, whichever way the log lies.
import sys

rows = sys.stdin.read().split()[1:]
field = {complex(x, y): cell for y, row in enumerate(rows) for x, cell in enumerate(row)}
free = {at for at, cell in field.items() if cell != "1"}
end, start, _ = (at for at, cell in field.items() if cell == "B")
_, goal, _ = (at for at, cell in field.items() if cell == "E")

queue = [(start, start - end)]
moves = {queue[0]: 0}
for centre, arm in queue:
    if centre == goal:
        print(moves[centre, arm])
        break
    options = [(centre + step, arm) for step in (1, -1, 1j, -1j)]
    if all(centre + complex(x, y) in free for x in (-1, 0, 1) for y in (-1, 0, 1)):
        options.append((centre, 1 + 1j - arm))
    for to, to_arm in options:
        if {to - to_arm, to, to + to_arm} <= free and (to, to_arm) not in moves:
            moves[to, to_arm] = moves[centre, arm] + 1
            queue.append((to, to_arm))
else:
    print(0)
