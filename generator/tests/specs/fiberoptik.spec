# Swedish Olympiad in Informatics 2022: fiberoptik
n in 2..1e5, k in 1..100
repeat n-1 as v: p in 1..v, w in 0..1e9
subtask group1: n <= 15
subtask group2: k == 1
subtask group3: k <= 2
subtask group4: n <= 100
subtask group5: n <= 2000
subtask group6: w == 0
