# Swedish Olympiad in Informatics, testdata_tools example: lampswitches
n in 1..500
repeat n as room: s in 0..n-1, a[s] in 1..n distinct where a[i] != room
where sum(s) <= 2000
