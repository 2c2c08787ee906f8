# Swedish Olympiad in Informatics 2018: stulenstrang
# Left to an external validator: that the letters used are the first k of the alphabet.
s[4..1e5] of "a-l" where len(s) <= 40 or s[i] <= "c"
