# Walks all four lines of sight again for every move that it considers.
from collections import deque

rows, columns = map(int, input().split())
entrance_row, entrance_column, exit_row, exit_column = (int(word) - 1 for word in input().split())
house = [input() for _ in range(rows)]
STEPS = (0, 1), (1, 0), (0, -1), (-1, 0)


def cell(row, column):
    return house[row][column] if 0 <= row < rows and 0 <= column < columns else "#"


def is_seen(row, column, time):
    for facing, (down, right) in enumerate(STEPS):
        r, c = row, column
        while cell(r, c) == ".":
            r, c = r - down, c - right
        if cell(r, c) == str((facing - time) % 4):
            return True
    return False


reached = set()
queue = deque([(entrance_row, entrance_column, 0)])
while queue:
    row, column, time = queue.popleft()
    if (row, column) == (exit_row, exit_column):
        print(time)
        break
    for down, right in (*STEPS, (0, 0)):
        r, c, later = row + down, column + right, time + 1
        if cell(r, c) == "." and not is_seen(r, c, later) and (r, c, later % 4) not in reached:
            reached.add((r, c, later % 4))
            queue.append((r, c, later))
else:
    print("GG")
