# Swedish Olympiad in Informatics 2022: kortlek
n in 1..2e5, m in n..n+1
a[n] in 0..1e9
b[m] in 0..1e9
