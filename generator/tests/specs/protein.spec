# Swedish Olympiad in Informatics 2022: protein
k in 1..26, n in 1..5e5
a[k][k] of "01"
s[n] of "a-z" where s[i] < "a" + k
