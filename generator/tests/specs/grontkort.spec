# Swedish Olympiad in Informatics 2022: grontkort
n in 2..4e8
m in 0..4e8
