problem_format_version: 2025-09
name: Best Run
uuid: @UUID@
limits:
  time_limit: 2
  memory: 256
