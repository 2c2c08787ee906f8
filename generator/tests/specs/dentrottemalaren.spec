# Swedish Olympiad in Informatics 2022: dentrottemalaren
# Left to an external validator: that whole rows and columns can be painted to give the pattern.
n in 1..9
g[n][n] of "SV" with 0..n*n-1 "."
