# Swedish Olympiad in Informatics 2022: boris
n in 1..2000
repeat n: t in 0..5e8, s in 1..5e5, x, y in 0..5e8 where distinct(t, x, y)
