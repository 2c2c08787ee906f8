# Swedish Olympiad in Informatics 2018: brickor
# Left to an external validator: that the tiles can all be turned white, which takes an even number of S.
s[3..15] of "SV"
