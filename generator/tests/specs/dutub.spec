# Swedish Olympiad in Informatics 2018: dutub
n in 1..30
repeat n: d in 1..900, categories[1..10] of "a-j" distinct
