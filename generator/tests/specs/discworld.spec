# Swedish Olympiad in Informatics 2018: discworld
# Left to an external validator: that the cells other than -1 form a disc about the centre.
t in 0..5
n in 1..999, k in 1..1e9 where n % 2 == 1
m[n][n] in -1..1e9 where m[i][j] != 0
p[n][n] in -1..1e9 where m[i][j] * p[i][j] > 0
