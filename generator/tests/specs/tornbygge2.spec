# Swedish Olympiad in Informatics 2018: tornbygge2
n in 1..1e5
repeat n: w, h in 1..1e9
