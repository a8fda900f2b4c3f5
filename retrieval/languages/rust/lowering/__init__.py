"""Lowers Rust to the intermediate form.

`Some(x)` and `Ok(x)` are `x` itself; `None` and `Err(e)` are `None`. So a value keeps its type and
its fields through `?` and `unwrap`, and a function that returns early with an error is a guard.
"""

from tree_sitter import Node

from retrieval.languages.rust.lowering import calls, expressions, flow, items, macros
from retrieval.languages.rust.lowering.walker import RustWalker
from retrieval.parsing.form import FileForm
from retrieval.parsing.lowering.rules import Rules

RULES = Rules(calls.rules, expressions.rules, flow.rules, items.rules, macros.rules)


def lower(root: Node, source: bytes) -> FileForm:
    return RustWalker(RULES, source).lower_file(root)
