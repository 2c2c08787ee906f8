problem_format_version: 2025-09
type: pass-fail
name: Moving the Log
uuid: 6c925ba3-0beb-4d3e-bcb5-9a795d85c3b3
source:
  name: Baekjoon Online Judge, problem 1938
  url: https://www.acmicpc.net/problem/1938
limits:
  time_limit: 2
  memory: 128
