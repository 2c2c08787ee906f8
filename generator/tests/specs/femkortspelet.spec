# Swedish Olympiad in Informatics 2018: femkortspelet
repeat 10: suit in {R, K, H, S}, rank in 2..14 where distinct(suit, rank)
