# Swedish Olympiad in Informatics 2018: tidtabellen
n in 1..1e6, m in 1..3000
t[n] in 0..1e9 increasing
repeat m: hh in 0..23 digits 2 ~ ":" ~ mm in 0..59 digits 2 ~ ":" ~ ss in 0..59 digits 2 where increasing(hh, mm, ss)
