# Swedish Olympiad in Informatics 2022: brinnadetrad
n in 1..4e5
x[n] in 0..1e9 sorted
a[n] in 1..1e9
