# Swedish Olympiad in Informatics 2022: laserschack
# Left to an external validator: that the beam from A reaches K by way of the mirrors.
r, c in 1..40000 where r*c <= 40000
g[r][c] of ".o" with 1 "A" and 1 "K" and 1..r*c "R"
