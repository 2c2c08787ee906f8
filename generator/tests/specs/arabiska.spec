# Swedish Olympiad in Informatics 2022: arabiska
n in 1..5
(word[1..10] of "a-z")[n]
