# Keeps the safe cells of each phase as a set, and takes every new level out of it.
import sys


def earliest_escape(words):
    _, columns, entrance_row, entrance_column, exit_row, exit_column = map(int, words[:6])
    width = columns + 1
    house = "#" * (width + 1) + "#".join(words[6:]) + "#" * (width + 1)
    steps = (1, width, -1, -width)

    empty = {at for at, cell in enumerate(house) if cell == "."}
    safe = [set(empty) for _ in range(4)]
    for ghost, cell in enumerate(house):
        if cell.isdigit():
            for phase in range(4):
                step = steps[(int(cell) + phase) % 4]
                at = ghost + step
                while at in empty:
                    safe[phase].discard(at)
                    at += step

    level, time = {entrance_row * width + entrance_column}, 0
    while level:
        if exit_row * width + exit_column in level:
            return time
        safe[time % 4].difference_update(level)
        time += 1
        level = {at + step for at in level for step in (0, *steps)} & safe[time % 4]
    return "GG"


print(earliest_escape(sys.stdin.read().split()))
