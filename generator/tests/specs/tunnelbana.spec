# Swedish Olympiad in Informatics 2018: tunnelbana
n in 2..1e5, m, k in 0..1e5
tree on 1..n: u, v
repeat m: a, b in 1..n where a != b
