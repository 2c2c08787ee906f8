# Holds the whole frontier in two big integers, one for each orientation.
import sys


def fewest_moves(rows):
    width = len(rows) + 1
    field = "1".join(rows)

    def cells(symbols):
        return sum(1 << at for at, symbol in enumerate(field) if symbol in symbols)

    def centres(bits, step):
        return bits & bits << step & bits >> step

    def shifted(bits):
        return bits << 1 | bits >> 1 | bits << width | bits >> width

    (open_flat, open_upright), (flat, upright), (goal_flat, goal_upright) = (
        (centres(bits, 1), centres(bits, width)) for bits in map(cells, ("0BE", "B", "E"))
    )
    turnable = centres(open_flat, width)
    moves = 0
    while flat or upright:
        if flat & goal_flat or upright & goal_upright:
            return moves
        open_flat ^= flat
        open_upright ^= upright
        flat, upright = (
            (shifted(flat) | upright & turnable) & open_flat,
            (shifted(upright) | flat & turnable) & open_upright,
        )
        moves += 1
    return 0


print(fewest_moves(sys.stdin.read().split()[1:]))
