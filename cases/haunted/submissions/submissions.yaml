# Its time goes on page faults, whose cost differs widely between machines.
run_time_error/marks_on_pop.cpp:
  use_for_time_limit: false
