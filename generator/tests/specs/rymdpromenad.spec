# Swedish Olympiad in Informatics 2018: rymdpromenad
n in 3..1e5, m in 1..1e5
a[m] in 1..n
