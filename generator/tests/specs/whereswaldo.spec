# Swedish Olympiad in Informatics 2022: whereswaldo
t, n in 1..1000
