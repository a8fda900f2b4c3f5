"""Replaces math/rand, and puts TLS checks back."""

import re

from analyzers.repair.edits import Candidate, Replacement
from analyzers.repair.templates.calls import arguments
from analyzers.repair.templates.go.source import (
    add_function,
    callee,
    import_edits,
    imports,
    mentions,
    package_path,
    qualifiers,
)
from analyzers.repair.templates.settings import SECURE_RANDOM, VERIFY_TLS, require_verifiable
from analyzers.repair.templates.syntax import Code, Declined
from analyzers.repair.templates.typed import without_lines
from analyzers.security.flow import Flow
from retrieval.index.index import Index

_HELPER = """
// {name} returns a number from 0 to limit-1 that cannot be predicted.
func {name}(limit int64) int64 {{
	number, err := rand.Int(rand.Reader, big.NewInt(limit))
	if err != nil {{
		panic(err)
	}}
	return number.Int64()
}}
"""
_COUNTERPARTS = {
    "Intn": "int({helper}(int64({limit})))",
    "IntN": "int({helper}(int64({limit})))",
    "Int31n": "int32({helper}(int64({limit})))",
    "Int63n": "{helper}({limit})",
    "Int": "int({helper}(1<<63 - 1))",
    "Int31": "int32({helper}(1 << 31))",
    "Int63": "{helper}(1<<63 - 1)",
    "Uint32": "uint32({helper}(1 << 32))",
    "Read": "rand.Read({limit})",
}


def verify_tls(flow: Flow, index: Index) -> Candidate:
    setting = Code.at(*flow.sink, index)
    values = [each for each in setting.find("true") if _sets_skipping(each)]
    if len(values) != 1:
        raise Declined("verifying needs keys or settings that only the program's owner has")
    if re.search(r"Verify(PeerCertificate|Connection)", setting.root.text):
        raise Declined("the program checks certificates in its own way")
    require_verifiable(setting)
    return Candidate((values[0].replace("false"),), VERIFY_TLS)


def _sets_skipping(value: Code) -> bool:
    return value.syntax.before_on_line(value.node).rstrip(" :=").endswith("InsecureSkipVerify")


def use_secure_random(flow: Flow, index: Index) -> Candidate:
    """Changes the whole file or, if that cannot be, one function: an import must stay in use."""
    call = Code.at(*flow.sink, index)
    spec = imports(call).get("rand")
    if spec is None or not package_path(spec).startswith("math/rand"):
        raise Declined("math/rand is imported under another name")
    uses = [each.parent for each in qualifiers(call.root) if each.text == "rand"]
    name, helper = add_function(call, "secureInt", _HELPER, index)
    is_whole = all(_is_replaceable(use) for use in uses)
    scope = call.root if is_whole else call.inside("function_declaration", "method_declaration")
    own = [use for use in uses if (scope or call.parent).contains(use)]
    edits = [
        edit
        for use in own
        if is_whole or use.text_of("field") != "Seed"
        for edit in _replaced(use, name, index)
    ]
    if any(name in edit.text for edit in edits):
        edits.append(helper)
    if is_whole:
        added = [*import_edits(call.root, edits, '"crypto/rand"'), without_lines(_line_of(spec))]
    else:
        edits = [
            edit._replace(text=re.sub(r"\brand\.", "cryptorand.", edit.text)) for edit in edits
        ]
        added = import_edits(call.root, edits, 'cryptorand "crypto/rand"')
    return Candidate((*added, *edits), SECURE_RANDOM)


def _line_of(spec: Code) -> Code:
    return spec if spec.parent.type == "import_spec_list" else spec.parent


def _is_replaceable(use: Code) -> bool:
    return use.text_of("field") in (*_COUNTERPARTS, "Seed", "New", "NewSource")


def _replaced(use: Code, helper: str, index: Index) -> list[Replacement]:
    call, method = use.parent, use.text_of("field")
    is_nested = "rand." in call.text_of("arguments").replace("rand.NewSource", "")
    if not callee(call) or not _is_replaceable(use) or is_nested:
        raise Declined(f"`{use.text}` has no plain counterpart in crypto/rand")
    if method in _COUNTERPARTS:
        limit = "".join(each.text for each in arguments(call))
        code = _COUNTERPARTS[method].format(helper=helper, limit=limit)
        return [call.replace(re.sub(r"int64\((\d+)\)", r"\1", code))]
    if "time.Now()" not in call.text or len(call.find("identifier")) > 3:
        raise Declined("the generator is seeded, so its sequence may be meant to repeat")
    if method == "Seed":
        return [_without_seeding(call.parent)]
    if method == "New":
        return _without_generator(call, helper, index)
    if callee(call.parent.parent) != "rand.New":
        raise Declined("the generator's source is used on its own")
    return []


def _without_seeding(statement: Code) -> Replacement:
    """An `init` that does nothing else goes with it."""
    function = statement.inside("function_declaration")
    if function and function.text_of("name") == "init" and len(statement.parent.items) == 1:
        return _without_declaration(function)
    return without_lines(statement)


def _without_declaration(declaration: Code) -> Replacement:
    lines = without_lines(declaration)
    gap = re.match(rb"\r?\n", declaration.syntax.content[lines.end :])
    return lines._replace(end=lines.end + (len(gap[0]) if gap else 0))


def _without_generator(made: Code, helper: str, index: Index) -> list[Replacement]:
    declaration = made.parent.parent
    if declaration.type not in ("short_var_declaration", "var_spec") or len(made.parent.items) > 1:
        raise Declined("the generator is kept where its uses cannot be followed")
    name = declaration.items[0].text
    function = declaration.inside("block")
    if function is None and len(index.mentioning(name, made.syntax.path)) > 1:
        raise Declined(f"other files may use `{name}`")
    uses = [
        each for each in mentions(function or made.root, name) if not declaration.contains(each)
    ]
    if any(use.parent.text_of("field") not in _COUNTERPARTS for use in uses):
        raise Declined(f"`{name}` has a use with no plain counterpart in crypto/rand")
    whole = declaration.parent if declaration.parent.type == "var_declaration" else declaration
    edits = [edit for use in uses for edit in _replaced(use.parent, helper, index)]
    return [without_lines(whole) if function else _without_declaration(whole), *edits]
