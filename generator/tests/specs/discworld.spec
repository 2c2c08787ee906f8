# Swedish Olympiad in Informatics 2018: discworld
t in 0..5
n in 1..999, k in 1..1e9 where n % 2 == 1
m[n][n] in -1..1e9 where m[i][j] != 0
where m[i][j] * (2*(n-1)^2 + 1 - 2*(2*i-n-1)^2 - 2*(2*j-n-1)^2) > 0  # -1 lies outside the disc
p[n][n] in -1..1e9 where m[i][j] * p[i][j] > 0
