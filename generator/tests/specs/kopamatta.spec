# Swedish Olympiad in Informatics 2018: kopamatta
m in 1..1e12, n in m..1e12
