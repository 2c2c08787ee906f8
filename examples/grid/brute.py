"""Prints the fewest steps from S to T, or -1, by growing the set of cells reached."""

rows, columns = map(int, input().split())
cells = {(r, c): letter for r in range(rows) for c, letter in enumerate(input())}
reached = {cell for cell in cells if cells[cell] == "S"}
steps = 0
while all(cells[cell] != "T" for cell in reached):
    around = {near for r, c in reached for near in [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)]}
    new = {cell for cell in around if cells.get(cell, "#") != "#"} - reached
    if not new:
        steps = -1
        break
    reached |= new
    steps += 1
print(steps)
