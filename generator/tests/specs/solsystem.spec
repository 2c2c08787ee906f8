# Swedish Olympiad in Informatics 2022: solsystem
n in 1..1e5
repeat n: l in 1..1e9, r in l..1e9
q in 1..1e5
repeat q: a, b in 1..1e9 where a != b
