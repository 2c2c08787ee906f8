# Swedish Olympiad in Informatics 2018: fluortanten
n in 1..1e6
# The two sums say that exactly one value is 0.
(a in -1000..1000 where sum(1 - min(abs(a), 1)) <= 1 and sum(min(abs(a), 1)) <= n - 1)[n]
