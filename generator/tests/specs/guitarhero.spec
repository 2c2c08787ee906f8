# Swedish Olympiad in Informatics 2018: guitarhero
n, m, q in 1..1e5
t[n] in 1..1e9
repeat q: a in 1..n, b in a..n
