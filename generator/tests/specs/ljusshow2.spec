# Swedish Olympiad in Informatics 2022: ljusshow2
t in 0..10
n, m in 1..1000
g[n][m] of "01"
