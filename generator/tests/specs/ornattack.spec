# Swedish Olympiad in Informatics 2022: ornattack
n in 1..1e5
tree on 1..n: a, b
k in 1..1e5
repeat k: u in 1..n, v in 1..1e9
