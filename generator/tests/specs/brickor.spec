# Swedish Olympiad in Informatics 2018: brickor
s[3..15] of "SV" where count(s, "S") % 2 == 0
