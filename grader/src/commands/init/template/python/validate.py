# The rules of input.spec, for judges that do not read it. Exit code 42 means valid.
import re
import sys

NUMBER = "(?:0|-?[1-9][0-9]*)"

text = sys.stdin.buffer.read().decode("ascii")
assert re.fullmatch(f"{NUMBER}\n{NUMBER}(?: {NUMBER})*\n", text), "wrong layout"
n, *values = map(int, text.split())
assert 1 <= n <= 1000 and len(values) == n, "wrong count"
assert all(abs(value) <= 10**9 for value in values), "a value is out of range"
sys.exit(42)
