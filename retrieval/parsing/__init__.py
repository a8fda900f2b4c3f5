"""The parser subprocesses, and the plain data that they return."""
