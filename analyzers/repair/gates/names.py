"""Every name that a fix uses must exist, and it may not take one away that is still used."""

import builtins
import re
import sys
from collections import Counter
from collections.abc import Iterator
from importlib import import_module
from typing import Literal

from analyzers.repair.gates.code import Code, is_function, remembered
from analyzers.repair.gates.imports import bound_name, is_declared_package, unused_imports
from analyzers.repair.gates.knowledge import words
from analyzers.repair.gates.scopes import Names, declaration_seen_by, names_in
from analyzers.repair.gates.trial import CannotTell, Failed, Revision, Trial
from retrieval.parsing.facts import EVERYTHING, TYPE_KINDS
from retrieval.parsing.outline import Node

_Status = Literal["found", "missing", "unknown"]
_WORD = re.compile(r"[\w$]+")
_DOTTED = re.compile(rb"(?:\.\w+)+")
# Fixes lean on these, and importing them has no effect.
_INSPECTED = words(
    "ast base64 hashlib hmac html json os os.path pathlib re secrets shlex shutil ssl string "
    "subprocess tempfile urllib.parse uuid"
)
_BLOCK_SCOPED = ("lexical_declaration", "local_variable_declaration", "declaration")


def names_resolve(trial: Trial) -> None:
    doubts = [doubt for revision in trial.revisions for doubt in _check(revision)]
    trial.require_parsers()
    if doubts:
        raise CannotTell(f"`{doubts[0]}` may come from a library, which the index does not hold")


def _check(revision: Revision) -> Iterator[str]:
    """Gives the names that may or may not exist."""
    old, new, path = revision.old, revision.new, revision.file.path
    pieces = revision.file.pieces
    removed = {word for p in pieces for word in _WORD.findall(old.between(p.start, p.end))}
    removed |= {bound_name(old, each) for each in old.facts.imports} - {
        bound_name(new, each) for each in new.facts.imports
    }
    for use in revision.new_names.used:
        name = new.text(use)
        if not (revision.touches(use) or name in removed):
            continue
        status = _status(new, revision.new_names, use)
        if status == "found":
            _check_members(revision, use)
        elif not _was_as_obscure(revision, name, status):
            if status == "missing":
                raise Failed(f"`{name}` is neither defined nor imported where {path} uses it")
            yield name
    if twice := _declared_twice(new) - _declared_twice(old):
        raise Failed(f"it declares `{min(twice)}` twice in {path}")
    if unused := _unused(new, revision.new_names) - _unused(old, revision.old_names):
        raise Failed(f"it leaves `{min(unused)}` unused in {path}, which does not compile")


def _was_as_obscure(revision: Revision, name: str, status: _Status) -> bool:
    """A name that the file already used without declaring it comes from somewhere."""
    old, names = revision.old, revision.old_names
    return any(old.text(use) == name and _status(old, names, use) == status for use in names.used)


def _status(code: Code, names: Names, use: Node) -> _Status:
    name, dialect = code.text(use), code.dialect
    if declaration_seen_by(code, names, use) or _is_imported(code, use):
        return "found"
    if re.match(dialect.only_imported, code.between(use.span.start, use.span.end + 40)):
        return "missing"
    is_python = code.facts.language == "python"
    if name in words(dialect.builtins) or (is_python and hasattr(builtins, name)):
        return "found"
    if use.type == "variable_name":
        # Outside a function it may be an including file's, and a call may set it by reference.
        is_local = is_function(code.function_of(use)) and not _may_be_set_by_a_call(code, use)
        return "missing" if is_local else "unknown"
    if name in names.declared and dialect.closed and not dialect.inherits_names:
        return "found" if _is_defined_elsewhere(code, use) else "missing"
    if _is_defined_in_the_repository(code, use):
        return "found"
    return _status_of_a_library_name(code, use)


def _is_imported(code: Code, use: Node) -> bool:
    return any(
        bound_name(code, each) == code.text(use)
        and (each.scope is None or each.scope[0] <= use.span.start < each.scope[1])
        for each in code.facts.imports
    )


def _may_be_set_by_a_call(code: Code, use: Node) -> bool:
    return any(
        node.type == "variable_name"
        and code.text(node) == code.text(use)
        and code.parent(node).type == "argument"
        and code.parent(code.parent(node)).children[0] is not code.parent(node)
        for node in code.function_of(use).walk()
    )


def _is_defined_elsewhere(code: Code, use: Node) -> bool:
    targets = code.index.resolve(code.path, (code.text(use),), use.span.start).targets
    return any(target.path != code.path for target in targets)


def _is_defined_in_the_repository(code: Code, use: Node) -> bool:
    found = code.index.resolve(code.path, (code.text(use),), use.span.start)
    return bool(found.targets) or found.external is None


def _status_of_a_library_name(code: Code, use: Node) -> _Status:
    name, dialect, imports = code.text(use), code.dialect, code.facts.imports
    home = next((module for module, held in dialect.homes.items() if name in words(held)), None)
    if home and any(each.module == home and each.name in (None, EVERYTHING) for each in imports):
        return "found"
    if code.facts.language == "c" and home:
        has_own_headers = any(not each.module.startswith("<") for each in imports)
        return "unknown" if has_own_headers or not code.path.endswith(".c") else "missing"
    if code.facts.language == "rust" and is_declared_package(code, name):
        return "found"
    has_wildcards = any(each.name == EVERYTHING for each in imports)
    is_ambient_type = use.type == "type_identifier" and code.facts.language == "typescript"
    may_be_inherited = dialect.inherits_names and any(
        each.kind in TYPE_KINDS and each.bases and each.span.contains(use.span)
        for each in code.facts.definitions
    )
    is_open = has_wildcards or is_ambient_type or (may_be_inherited and not _is_a_type(name))
    return "missing" if dialect.closed and (home or not is_open) else "unknown"


def _is_a_type(name: str) -> bool:
    return name[0].isupper() and not name.isupper()


def _check_members(revision: Revision, use: Node) -> None:
    """What follows the name of a module, where its contents are known."""
    code = revision.new
    dotted = _DOTTED.match(code.content, use.span.end)
    if not _is_imported(code, use) or declaration_seen_by(code, revision.new_names, use):
        return
    parts = (code.text(use), *(dotted[0].decode()[1:].split(".") if dotted else ()))
    if ".".join(parts[:2]) in revision.old.without_comments and not _lacks_in_python(code, parts):
        return
    found = code.index.resolve(code.path, parts, use.span.start)
    is_lost = found.rest and not found.targets and found.external is None
    if is_lost and code.facts.language in ("python", "go"):
        raise Failed(f"`{'.'.join(parts)}` does not exist")
    if _lacks_in_python(code, parts) and ".".join(parts) not in revision.old.without_comments:
        raise Failed(f"`{'.'.join(parts)}` does not exist")


def _lacks_in_python(code: Code, parts: tuple[str, ...]) -> bool:
    if code.facts.language != "python":
        return False
    full = (code.index.resolve(code.path, parts).external or "").split(".")
    for length in (2, 1):
        module = ".".join(full[:length])
        if module in _INSPECTED and len(full) > length and full[0] in sys.stdlib_module_names:
            return not hasattr(import_module(module), full[length])
    return False


@remembered
def _declared_twice(code: Code) -> set[str]:
    """Imports, functions and block-scoped variables that share a name and a scope."""
    keys: Counter[tuple[str, object]] = Counter()
    imported = {bound_name(code, each) for each in code.facts.imports if each.scope is None}
    if code.facts.language in ("go", "javascript", "typescript", "php", "rust"):
        named = (each for each in code.facts.imports if each.scope is None and not each.exported)
        bound = (bound_name(code, each) for each in named)
        keys.update((name, None) for name in bound if name not in ("", "_", EVERYTHING))
    has_overloads = code.facts.language in ("java", "csharp", "cpp", "typescript")
    for each in code.facts.definitions:
        # Ruby's facts do not tell a class's own method from its instances' one of that name.
        is_singleton = bool(each.owner) and code.facts.language == "ruby"
        if each.kind in ("function", "method") and each.scope is None and not is_singleton:
            shape = tuple(parameter.type for parameter in each.parameters) if has_overloads else ()
            keys[each.qualified, shape] += 1 + (each.qualified in imported)
    for name, declarations in names_in(code).declared.items():
        for declaration in declarations:
            is_scoped = code.parent(declaration.by).type in _BLOCK_SCOPED
            if is_scoped and declaration.by.type != "function_declarator":
                is_optional = any("preproc" in each.type for each in code.above(declaration.by))
                keys[name, declaration.scope.span] += not is_optional
    return {name for (name, _), count in keys.items() if count > 1}


def _unused(code: Code, names: Names) -> set[str]:
    if not code.dialect.rejects_unused:
        return set()
    unused = {bound_name(code, each) for each in unused_imports(code)}
    for name, declarations in names.declared.items():
        for each in declarations:
            is_variable = each.by.type in ("short_var_declaration", "var_spec", "range_clause")
            if is_variable and name != "_" and each.scope is not code.root:
                uses = (use for use in names.used if each.scope.span.contains(use.span))
                if not any(code.text(use) == name for use in uses):
                    unused.add(name)
    return unused
