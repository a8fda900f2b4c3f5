"""The job function, and the two ways to run it."""
