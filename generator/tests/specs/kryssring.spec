# Swedish Olympiad in Informatics 2018: kryssring
# Left to an external validator: that no row has more crosses than its number.
t in 0..10
n, m in 2..500
crosses[n] in 0..m
g[n][m] of ".ox"
