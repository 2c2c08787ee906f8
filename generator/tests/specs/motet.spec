# Swedish Olympiad in Informatics 2022: motet
n in 1..2e5
repeat n: m in 1..2e5, (a in 0..1e9, b in a..1e9)[m]
where sum(m) <= 2e5
