# Recurses once for each second, and so meets Python's recursion limit on a long route.
import re
import sys

words = sys.stdin.read().split()
width = int(words[1]) + 1
entrance, goal = (int(words[at]) * width + int(words[at + 1]) for at in (2, 4))
house = "#" * (width + 1) + "#".join(words[6:]) + "#" * (width + 1)
STEPS = 1, width, -1, -width, 0

closed = [bytearray(cell != "." for cell in house) for _ in range(4)]
for ghost in re.finditer(r"\d", house):
    for phase, cells in enumerate(closed):
        step = STEPS[(int(ghost.group()) + phase) % 4]
        at = ghost.start()
        while house[at := at + step] == ".":
            cells[at] = True


def escape(level, time):
    if not level:
        return "GG"
    if goal in level:
        return time
    cells = closed[(time + 1) % 4]
    level = {at + step for at in level for step in STEPS if not cells[at + step]}
    for at in level:
        cells[at] = True
    return escape(level, time + 1)


print(escape({entrance}, 0))
