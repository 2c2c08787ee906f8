# Swedish Olympiad in Informatics 2018: skattkarta
# Left to an external validator: that the arrows never lead off the map.
r in 1..100
c in 1..100
g[r][c] of "<>v^" with 1 "A" and 1 "B"
