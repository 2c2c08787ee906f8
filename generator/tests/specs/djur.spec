# Swedish Olympiad in Informatics 2022: djur
r, c in 1..2e5 where r*c <= 2e5 and r + c > 2
g[r][c] of ".#" where g[1][1] == "." and g[r][c] == "."
