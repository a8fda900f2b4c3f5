"""How the form of C and C++ spells whole types, under marked keys of `Function.types`.

A layout is read from the left: `[4]*char` is an array of four pointers to `char`. A length that is
not a literal names a field of `GLOBALS`, which the file's body computes. `=x` is the layout of the
global `x`. Steps may follow: `packet>data>*` is an element of that record's field.
"""

VARIABLE = "<variable>"
"""Before a variable. Those of globals are in the file's body."""
TYPE = "<type>"
"""In the file's body, before a type's name, or before `record.field`."""
SIZE = "<size>"
"""Before the variable that holds a `sizeof`."""

OF_GLOBAL = "="
STEP = ">"
ELEMENT = "*"
DISPUTED = "?"
"""Stands for a type that has several definitions."""

# What a record's own entry starts with. The names of its fields follow, between commas.
STRUCT = "struct:"
UNION = "union:"
IRREGULAR = "irregular:"
"""Its size is not that of its fields: it has bit-fields, or fields under `#if`."""
