"""Fixes written on the syntax tree, with no model. A template declines when it is unsure."""
