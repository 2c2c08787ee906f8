# Swedish Olympiad in Informatics 2018: frukostbuffe
n in 2..3e5
a[n] in -100..100
