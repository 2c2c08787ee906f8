"""Answers up to ten questions `? y` with `<` or `>=`, and then expects `! x`."""

import sys

RIGHT, WRONG = 42, 43

with open(sys.argv[1]) as file:
    hidden = int(file.read())
for _ in range(11):
    kind, number = input().split()
    if kind == "!":
        if int(number) == hidden:
            sys.exit(RIGHT)
        print(f"the number was {hidden}", file=sys.stderr)
        sys.exit(WRONG)
    print("<" if hidden < int(number) else ">=", flush=True)
print("too many questions", file=sys.stderr)
sys.exit(WRONG)
