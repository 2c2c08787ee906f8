# Swedish Olympiad in Informatics 2018: kryssring
t in 0..10
n, m in 2..500
crosses[n] in 0..m
repeat n as r: row[m] of ".o" with 0..crosses[r] "x"
