# Swedish Olympiad in Informatics 2018: fluortanten
n in 1..1e6
a[n] in -1000..1000 where count(a, 0) == 1
