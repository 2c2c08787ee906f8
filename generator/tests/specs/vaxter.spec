# Swedish Olympiad in Informatics 2022: vaxter
n, q in 1..2e5
a[n] in 0..1e9
repeat q: x in 0..1e9
subtask group1: n <= 200 and q <= 200 and a[i] <= 200 and x <= 200
subtask group2: n <= 200
subtask group3: q == 1 and x == 1
subtask group4: distinct(a)
subtask group5: n <= 2000
subtask group6: q == 1
