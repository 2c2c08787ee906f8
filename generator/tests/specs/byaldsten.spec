# Swedish Olympiad in Informatics 2018: byaldsten
n in 1..1e5
repeat n: f in 0..1e9-1, d in f+1..1e9 where distinct(f)
