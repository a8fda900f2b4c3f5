"""Reads a call's arguments, which every grammar here lays out alike."""

from analyzers.repair.templates.syntax import Code

ARGUMENTS = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"
"""A pattern for their text, with up to two levels of parentheses inside."""


def arguments(call: Code) -> list[Code]:
    """Empty for what is not a call."""
    listed = call.child("arguments")
    return listed.items if listed else []
