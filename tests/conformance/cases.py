"""The one list of what every language must show."""

from typing import NamedTuple


class Behaviour(NamedTuple):
    """A program whose `run()` calls `out(...)`. The trace is what it puts out, with spaces."""

    proves: str
    trace: str


BEHAVIOURS = {
    "arithmetic": Behaviour("precedence, whole division, compound assignment", "14 3 1 -5 12 9"),
    "literals": Behaviour("escapes and number bases are decoded", 'a"b A\\ 255 8 5'),
    "swap": Behaviour("all values are read before any target is assigned", "2 1 4 3"),
    "branches": Behaviour("one arm of a chain runs", "negative zero small large"),
    "short_circuit": Behaviour("operands that are not needed do not run", "a c d yes e f g no"),
    "conditional": Behaviour("a conditional expression runs one side", "a 1 d 4"),
    "loops": Behaviour("break, and continue with the loop's step", "0 2 3 3 2 1"),
    "loop_body_first": Behaviour("a loop whose test comes last runs once", "5 1 3"),
    "for_each": Behaviour("loops over elements, nested on one list", "11 12 21 22"),
    "outer_loop": Behaviour("an inner loop continues and leaves an outer one", "0 10 end"),
    "goto": Behaviour("jumps forward and backward", "0 1 2 end"),
    "switch": Behaviour("cases with several values, and the default", "one few few other"),
    "fall_through": Behaviour("a case runs into the next", "one two two other three three"),
    "shadowing": Behaviour("an inner variable does not touch an outer one", "2 1"),
    "calls": Behaviour("arguments run in order; returns end a call", "1 2 -1 120"),
    "several_results": Behaviour("a call gives two values", "3 2"),
    "rest_arguments": Behaviour("a parameter takes any number of arguments", "0 6 9"),
    "default_arguments": Behaviour("a default is used only for a missing argument", "11 3"),
    "function_values": Behaviour("functions are passed and called", "8 5"),
    "closures": Behaviour("each closure has its own captured variable", "1 2 1 7"),
    "globals": Behaviour("functions share the file's variables and constants", "10 20 5 20"),
    "fields": Behaviour("fields are apart, and nest", "1 5 7"),
    "aliases": Behaviour("a store through one name is seen through another", "2 3"),
    "value_copies": Behaviour("assigning or passing a record copies it", "1 2 1 5"),
    "pointers": Behaviour("a pointer to a variable or field writes to it", "2 7 9"),
    "lists": Behaviour("positions, fixed and computed", "10 25 30 4"),
    "maps": Behaviour("keys, and tests for them", "1 5 3 missing"),
    "strings": Behaviour("strings are built in order", "<a|b> <a|b>!"),
    "methods": Behaviour("a method sees its own receiver", "3 10"),
    "inheritance": Behaviour("a method builds on the one that it overrides", "base derived 4"),
    "exceptions": Behaviour("a throw crosses calls to its handler", "before caught boom after"),
    "cleanup": Behaviour("cleanup runs on return and throw", "inner outer 1 inner outer caught"),
    "generators": Behaviour("yielded values are a call's elements", "1 2 3"),
}

FLOWS = {
    "assignment": "data follows assignments",
    "overwrite": "an assignment replaces what a variable held",
    "branches": "either arm may run, but not both",
    "constant_conditions": "an arm that cannot run carries nothing",
    "loops": "data reaches an earlier line in a later round",
    "early_return": "a path that returns does not reach what follows",
    "fields": "fields are kept apart",
    "list_positions": "fixed positions are kept apart",
    "map_keys": "fixed keys are kept apart",
    "aliases": "a store through one name is seen through another",
    "string_building": "a string holds the data of its parts",
    "same_file_call": "data reaches a sink in a function, by the right parameter",
    "other_file_call": "data goes to and comes from another file",
    "returns": "each call's result depends on its own arguments",
    "out_parameters": "a function writes through its parameter",
    "recursion": "recursion ends, and carries data",
    "closures": "a closure reads and writes captured variables",
    "globals": "data passes through a variable of the file",
    "methods": "data is kept in a receiver, and receivers are apart",
    "exceptions": "data reaches a handler, in variables and in the exception",
    "sanitizers": "only what a sanitizer returns is clean",
}
"""Each line with a `sink(...)` ends in a comment: `flow` if `source()` reaches it, else `safe`."""
