# Swedish Olympiad in Informatics 2022: triangeltal
n in 3..5e5
a[n] in 1..n
