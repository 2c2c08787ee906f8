# Swedish Olympiad in Informatics 2018: kopamatta
# Left to an external validator: that only one carpet is the best.
m in 1..1e12, n in m..1e12
