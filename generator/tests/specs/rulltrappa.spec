# Swedish Olympiad in Informatics 2018: rulltrappa
M in 30..200, S in 1..M, G in S..M
A, B in 0.1..1 decimals 0..18
L, R in 0..100
# The two times, in nanoseconds, differ by a second. The jury's own inputs need the slack.
where abs(L*1e21/floor(A*1e12) + M*1e9/G - R*1e21/floor(B*1e12) - M*1e9/S) >= 1e9 - 100
