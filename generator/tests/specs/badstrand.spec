# Swedish Olympiad in Informatics 2022: badstrand
n in 1..1e5, b in 0..1e9
a[n] in 1..1000
subtask group1: n <= 500 and a[i] == a[1]
subtask group2: n <= 500
