"""A study's results pages, its download for a paper, and the planner."""
