# Swedish Olympiad in Informatics 2018: tunnelbaneplatser
a[4] in 0..100
