# Enters each cell only once, at the earliest time, though it may wait there for up to 3 seconds.
import heapq
import sys

_, columns, *words = sys.stdin.read().split()
width = int(columns) + 1
entrance = int(words[0]) * width + int(words[1])
goal = int(words[2]) * width + int(words[3])
house = "#".join(["#" * width, *words[4:], "#" * width])
STEPS = 1, width, -1, -width

seen = bytearray(len(house))  # One bit for each phase.
for facing, step in enumerate(STEPS):
    phases = {str(digit): 1 << (facing - digit) % 4 for digit in range(4)}
    for ghost, cell in enumerate(house):
        at = ghost + step
        while cell in phases and house[at] == ".":
            seen[at] |= phases[cell]
            at += step

arrival = {}
heap = [(0, entrance)]
while heap and goal not in arrival:
    time, at = heapq.heappop(heap)
    if at in arrival:
        continue
    arrival[at] = time
    for to in (at + step for step in STEPS):
        for later in range(time + 1, time + 5) if house[to] == "." else ():
            if not seen[to] >> later % 4 & 1:
                heapq.heappush(heap, (later, to))
                break
            if seen[at] >> later % 4 & 1:
                break
print(arrival.get(goal, "GG"))
