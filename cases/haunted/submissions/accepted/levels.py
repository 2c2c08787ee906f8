# Marks the safe cells of each phase, and clears each mark as a level of the search reaches it.
import sys


def earliest_escape(words):
    _, columns, entrance_row, entrance_column, exit_row, exit_column = map(int, words[:6])
    width = columns + 1
    house = "#" * (width + 1) + "#".join(words[6:]) + "#" * (width + 1)
    steps = (1, width, -1, -width)

    safe = [bytearray(cell == "." for cell in house) for _ in range(4)]
    for ghost, cell in enumerate(house):
        if cell.isdigit():
            for phase in range(4):
                step = steps[(int(cell) + phase) % 4]
                at = ghost + step
                while house[at] == ".":
                    safe[phase][at] = False
                    at += step

    level, time = [entrance_row * width + entrance_column], 0
    while level:
        if exit_row * width + exit_column in level:
            return time
        time += 1
        unvisited, following = safe[time % 4], []
        for at in level:
            for to in (at, at + 1, at - 1, at + width, at - width):
                if unvisited[to]:
                    unvisited[to] = False
                    following.append(to)
        level = following
    return "GG"


print(earliest_escape(sys.stdin.read().split()))
