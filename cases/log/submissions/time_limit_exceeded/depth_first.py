# Searches depth first, and starts over from a position whenever it finds a shorter way there.
import sys

rows = sys.stdin.read().split()[1:]
size = len(rows)


def find(letter):
    cells = [(r, c) for r in range(size) for c in range(size) if rows[r][c] == letter]
    return (*cells[1], cells[1][0] - cells[0][0])


def is_clear(row, column, high, wide):
    return all(
        0 <= r < size and 0 <= c < size and rows[r][c] != "1"
        for r in range(row - high, row + high + 1)
        for c in range(column - wide, column + wide + 1)
    )


best = {}
stack = [(find("B"), 0)]
while stack:
    log, moves = stack.pop()
    if best.get(log, moves + 1) <= moves:
        continue
    best[log] = moves
    row, column, vertical = log
    for r, c in (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1):
        if is_clear(r, c, vertical, 1 - vertical):
            stack.append(((r, c, vertical), moves + 1))
    if is_clear(row, column, 1, 1):
        stack.append(((row, column, 1 - vertical), moves + 1))
print(best.get(find("E"), 0))
