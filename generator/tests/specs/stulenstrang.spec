# Swedish Olympiad in Informatics 2018: stulenstrang
s[4..1e5] of "a-l" gapless
