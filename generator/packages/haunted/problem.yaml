problem_format_version: 2025-09
type: pass-fail
name: Escaping the Haunted House
uuid: 255334b5-987b-4b73-ac70-08ea83e0f662
source:
  name: Baekjoon Online Judge, problem 30894
  url: https://www.acmicpc.net/problem/30894
# These limits are countercase's own, not those of the source.
limits:
  time_limit: 2
  memory: 512
