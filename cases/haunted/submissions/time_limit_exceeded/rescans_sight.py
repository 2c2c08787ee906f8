# Finds the ghosts and traces their lines of sight again for every move that it considers.
from collections import deque

rows, columns = map(int, input().split())
entrance_row, entrance_column, exit_row, exit_column = (int(word) - 1 for word in input().split())
house = [input() for _ in range(rows)]
STEPS = (0, 1), (1, 0), (0, -1), (-1, 0)


def cell(row, column):
    return house[row][column] if 0 <= row < rows and 0 <= column < columns else "#"


def sight(time):
    seen = set()
    for row in range(rows):
        for column in range(columns):
            if cell(row, column).isdigit():
                down, right = STEPS[(int(cell(row, column)) + time) % 4]
                r, c = row + down, column + right
                while cell(r, c) == ".":
                    seen.add((r, c))
                    r, c = r + down, c + right
    return seen


reached = set()
queue = deque([(entrance_row, entrance_column, 0)])
while queue:
    row, column, time = queue.popleft()
    if (row, column) == (exit_row, exit_column):
        print(time)
        break
    for down, right in (*STEPS, (0, 0)):
        r, c, later = row + down, column + right, time + 1
        if cell(r, c) == "." and (r, c) not in sight(later) and (r, c, later % 4) not in reached:
            reached.add((r, c, later % 4))
            queue.append((r, c, later))
else:
    print("GG")
