# Swedish Olympiad in Informatics, testdata_tools example: lampswitches
# Left to an external validator: that no room lists itself.
n in 1..500
repeat n: s in 0..n-1, a[s] in 1..n distinct
where sum(s) <= 2000
