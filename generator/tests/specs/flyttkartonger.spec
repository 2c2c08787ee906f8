# Swedish Olympiad in Informatics 2018: flyttkartonger
n in 3..20
a[n] in 1..3000
