# Swedish Olympiad in Informatics 2018: discworld
# Left to an external validator: that n is the width of a disc, with -1 in the cells outside it.
t in 0..5
n in 1..999, k in 1..1e9 where n % 2 == 1
m[n][n] in -1..1e9
p[n][n] in -1..1e9
