"""What the repository declares: types with their sizes, constants, globals and functions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from analyzers.security.engine.program import Program
from analyzers.security.engine.values import FunctionId
from analyzers.security.memory import arithmetic
from analyzers.security.memory.library import library
from analyzers.security.memory.paths import joined
from analyzers.security.memory.preparation import Prepared, prepare
from analyzers.security.memory.values import INFINITY, Layout, Symbols, Value
from retrieval.index.targets import Target
from retrieval.languages.c import layouts
from retrieval.parsing import form

UNKNOWN = Layout()
_POINTER_SIZE = 8
_DEEPEST = 24
_RECORDS = (layouts.STRUCT, layouts.UNION, layouts.IRREGULAR)
_CONSTANT = re.compile(r"\b(const|constexpr)\b")


@dataclass(frozen=True)
class Body:
    """A file's own body, which is never run: each value is computed when it is asked for."""

    types: dict[str, str]
    stores: dict[str, list[str]]
    """By global, the variables whose values it is given."""
    definitions: dict[str, list[form.Instruction]]


@dataclass(frozen=True)
class Global:
    key: str
    """The same in every file that sees it."""
    layout: Layout = UNKNOWN
    constant: Value | None = None


class Declarations:
    def __init__(self, program: Program, symbols: Symbols) -> None:
        self._program, self._symbols = program, symbols
        self._bodies: dict[str, Body] = {}
        self._prepared: dict[FunctionId, Prepared] = {}
        self._targets: dict[tuple[str, str], Sequence[Target]] = {}
        self._layouts: dict[tuple[str, str], Layout] = {}
        self._sizes: dict[Layout, int | None] = {}
        self._globals: dict[tuple[str, str], Global] = {}
        self._depth = 0

    def prepared(self, function: FunctionId) -> Prepared:
        if function not in self._prepared:
            self._prepared[function] = prepare(self._program.function(function))
        return self._prepared[function]

    def targets(self, path: str, name: str) -> Sequence[Target]:
        if (path, name) not in self._targets:
            self._targets[path, name] = self._program.index.resolve(path, (name,)).targets
        return self._targets[path, name]

    def aliases(self, path: str, name: str) -> list[str]:
        """The names that a macro such as `#define ALLOCATE malloc` stands for."""
        body = self._body(self._home(path, name))
        return [
            each.key.name
            for variable in body.stores.get(name, ())
            for each in body.definitions.get(variable, ())
            if isinstance(each, form.Load) and each.base == form.GLOBALS
        ]

    def layout(self, path: str, spelled: str) -> Layout:
        if (path, spelled) not in self._layouts:
            # A type that is defined by itself stays unknown.
            self._layouts[path, spelled] = UNKNOWN
            self._layouts[path, spelled] = self._read(path, spelled)
        return self._layouts[path, spelled]

    def field(self, record: Layout | None, name: str) -> Layout:
        if record is None or record.kind != "record":
            return UNKNOWN
        spelled = self._body(record.path).types.get(f"{layouts.TYPE}{record.name}.{name}", "")
        return self.layout(record.path, spelled)

    def size(self, layout: Layout | None) -> int | None:
        """In bytes, on a common 64-bit machine."""
        if layout is None or layout.kind not in ("array", "record"):
            return layout.size if layout else None
        if layout not in self._sizes:
            self._sizes[layout] = None
            self._sizes[layout] = self._aggregate_size(layout)
        return self._sizes[layout]

    def size_of(self, path: str, spelled: str) -> Value:
        """The value of a `sizeof`."""
        layout = self.layout(path, spelled)
        if layout.length and (stride := self.size(layout.element)):
            size = arithmetic.times(self._symbols, layout.length, stride)
        elif known := self.size(layout):
            size = self._symbols.constant(known)
        else:
            symbol = self._symbols.named(path, spelled) if spelled else self._symbols.fresh()
            size = Value(symbol, symbol, 1)
        return replace(size, is_unsigned=True)

    def global_named(self, path: str, name: str) -> Global:
        if (path, name) not in self._globals:
            self._globals[path, name] = Global(f"{path}:{name}")
            if self._depth < _DEEPEST:
                self._depth += 1
                self._globals[path, name] = self._global(path, name)
                self._depth -= 1
        return self._globals[path, name]

    def _body(self, path: str) -> Body:
        if path not in self._bodies:
            file = self._program.file(path)
            body = self._bodies[path] = Body(file.functions[0].types if file else {}, {}, {})
            for block in file.functions[0].blocks if file else ():
                for each in block.instructions:
                    if not isinstance(each, form.Store):
                        body.definitions.setdefault(each.target, []).append(each)
                    elif each.base == form.GLOBALS:
                        body.stores.setdefault(each.key.name, []).append(each.value)
        return self._bodies[path]

    def _home(self, path: str, name: str) -> str:
        """The file that defines a global."""
        if name in self._body(path).stores:
            return path
        return next((each.path for each in self.targets(path, name)), path)

    def _read(self, path: str, spelled: str) -> Layout:
        whole, step, last = spelled.rpartition(layouts.STEP)
        if step:
            outer = self.layout(path, whole)
            if last == layouts.ELEMENT:
                return outer.element or UNKNOWN
            return self.field(outer.element or outer, last)
        if spelled.startswith(layouts.ELEMENT):
            return Layout("pointer", _POINTER_SIZE, element=self.layout(path, spelled[1:]))
        if spelled.startswith("["):
            length, _, element = spelled[1:].partition("]")
            inner = self.layout(path, element)
            return Layout("array", element=inner, length=self._length(path, length))
        if spelled.startswith(layouts.OF_GLOBAL):
            variable = self.global_named(path, spelled[1:]).layout
            return self.layout(path, spelled[1:]) if variable is UNKNOWN else variable
        return self._named_type(path, spelled) if spelled else UNKNOWN

    def _length(self, path: str, spelled: str) -> Value | None:
        if not spelled or spelled.isdecimal():
            return self._symbols.constant(int(spelled)) if spelled else None
        return self.global_named(path, spelled).constant

    def _named_type(self, path: str, name: str) -> Layout:
        if integer := library().integer(name):
            return integer
        spelled = self._body(path).types.get(layouts.TYPE + name)
        if spelled is None:
            homes = [each.path for each in self.targets(path, name.rpartition(".")[2])]
            homes = [each for each in homes if layouts.TYPE + name in self._body(each).types]
            return self.layout(homes[0], name) if homes else Layout(path=path, name=name)
        if spelled.startswith(_RECORDS):
            return Layout("record", path=path, name=name)
        return self.layout(path, spelled)

    def _aggregate_size(self, layout: Layout) -> int | None:
        """Padding is left out: programs that depend on a record's size pack it."""
        if layout.kind == "array":
            stride, length = self.size(layout.element), layout.length
            return int(length.low) * stride if stride and length and length.is_exact else None
        spelled = self._body(layout.path).types[layouts.TYPE + layout.name]
        sizes = [self.size(self.field(layout, name)) for name in spelled.split(":")[1].split(",")]
        known = [size for size in sizes if size]
        if len(known) < len(sizes) or spelled.startswith(layouts.IRREGULAR):
            return None
        return max(known) if spelled.startswith(layouts.UNION) else sum(known)

    def _global(self, path: str, name: str) -> Global:
        if name in library().constants:
            return Global(name, constant=self._symbols.constant(library().constants[name]))
        home = self._home(path, name)
        if home != path and name in self._body(home).stores:
            return self.global_named(home, name)
        body, key = self._body(home), f"{home}:{name}"
        spelled = body.types.get(layouts.VARIABLE + name)
        layout = self.layout(home, spelled or "")
        if spelled is not None and not (layout.kind == "integer" and self._is_fixed(home, name)):
            return Global(key, layout)
        values = [self._computed(home, each, 0) for each in body.stores.get(name, ())]
        value = joined(self._symbols, [{name: each} for each in values])[name] if values else None
        if value is None and not name.isupper():
            return Global(key)
        if value and (len(values) == 1 or value.is_exact):
            return Global(key, layout, value)
        # Which definition is compiled is not known, but it is the same one everywhere.
        symbol = self._symbols.named(key)
        low, high = (value.low, value.high) if value else (-INFINITY, INFINITY)
        return Global(key, layout, Value(symbol, symbol, low, high, is_loose=True))

    def _is_fixed(self, path: str, name: str) -> bool:
        """Whether a variable is constant, or is its file's own and is never changed there."""
        definition = next((each.definition for each in self.targets(path, name)), None)
        if definition is None or "volatile" in definition.signature:
            return False
        if _CONSTANT.search(definition.signature):
            return True
        users = [
            function
            for function in self._program.functions(path)
            if name in self._program.usage(function).mentions
        ]
        return definition.visibility == "private" and not any(
            name in self.prepared(user).addressed_globals
            or (user.position and name in self._program.usage(user).stores)
            for user in users
        )

    def _computed(self, path: str, variable: str, depth: int) -> Value:
        symbols, body = self._symbols, self._body(path)
        symbol = symbols.named(path, variable)
        unknown = Value(symbol, symbol)
        definitions = body.definitions.get(variable, ())
        if len(definitions) != 1 or depth > _DEEPEST:
            return unknown
        if (sized := body.types.get(layouts.SIZE + variable)) is not None:
            return self.size_of(path, sized)
        match definitions[0]:
            case form.Constant(value=int(number)):
                return symbols.constant(int(number))
            case form.Constant(value=str(text)):
                return replace(unknown, literal=text, is_nonzero=True)
            case form.Constant(value=form.FunctionReference(position=position)):
                return replace(unknown, function=FunctionId(path, position), is_nonzero=True)
            case form.Load(base=form.GLOBALS, key=key):
                return self.global_named(path, key.name).constant or self._variable(path, key.name)
            case form.Assign(source=source) | form.Operator(name="cast", operands=(source,)):
                return self._computed(path, source, depth + 1)
            case form.Operator(name="negate", operands=(source,)):
                operand = self._computed(path, source, depth + 1)
                return arithmetic.binary(symbols, "-", symbols.constant(0), operand)
            case form.Operator(name=name, operands=(left, right)):
                operands = [self._computed(path, each, depth + 1) for each in (left, right)]
                return arithmetic.binary(symbols, name, *operands)
        return unknown

    def _variable(self, path: str, name: str) -> Value:
        symbol = self._symbols.named(self.global_named(path, name).key)
        return Value(symbol, symbol)
