# Swedish Olympiad in Informatics 2018: foretagsrykte
n in 2..4e5, k in 0..2e9
r[n] in 1..1e7
