"""Runs a form on concrete values, which shows whether it means what its program means."""

from retrieval.parsing import form
from tests.conformance.values import (
    OPERATORS,
    Cell,
    Closure,
    Opaque,
    Thing,
    Thrown,
    View,
    load,
    new_list,
    store,
)

MAX_BLOCKS = 100_000
ABSENT = Opaque("for a missing argument")
PLAIN_TYPES = {"int": int, "str": str, "string": str}
KINDS = {"list": "list", "dict": "map"}


def trace_of(file_form, maps_iterate_over_keys=False):
    """Runs the file's body and then `run()`, and gives what they passed to `out`."""
    machine = Machine(file_form, maps_iterate_over_keys)
    machine.call(Closure(file_form.functions[0]), [])
    machine.call(machine.member(machine.globals, "run"), [])
    return " ".join(map(str, machine.trace))


class Machine:
    def __init__(self, file_form, maps_iterate_over_keys):
        self.functions = file_form.functions
        self.by_name = {function.name: function for function in file_form.functions}
        self.maps_iterate_over_keys = maps_iterate_over_keys
        self.trace = []
        self.exception = None
        self.blocks_run = 0
        built_in = {
            "out": lambda *values: self.trace.extend(values),
            "len": lambda value: len(value if isinstance(value, str) else value.entries),
            "recover": self.take_exception,
            "<length>": lambda value: len(value.entries),
            "Object": Thing(
                "object", {"assign": lambda to, other: to.entries.update(other.entries)}
            ),
        }
        self.globals = Thing("object", built_in)

    def take_exception(self):
        exception, self.exception = self.exception, None
        return exception

    def lineage(self, thing):
        """The thing, its class, and the classes that those derive from."""
        if not isinstance(thing, Thing):
            return []
        bases = thing.entries.get("__bases__")
        parents = bases.entries.values() if bases else [thing.made_by]
        return [thing, *(each for parent in parents for each in self.lineage(parent))]

    def member(self, base, key):
        if isinstance(base, Thing) and base.kind == "object":
            for holder in self.lineage(base):
                if key in holder.entries:
                    return holder.entries[key]
            if method := self.by_name.get(f"{base.type_name}.{key}"):
                return Closure(method)
            if base is self.globals:
                return Closure(self.by_name[key]) if key in self.by_name else Opaque(key)
        return load(base, key)

    def is_instance(self, value, type_name):
        if type_name in PLAIN_TYPES:
            return isinstance(value, PLAIN_TYPES[type_name])
        value = value.instance if isinstance(value, View) else value
        if not isinstance(value, Thing):
            return False
        if value.type_name == type_name or value.kind == KINDS.get(type_name):
            return True
        return self.globals.entries.get(type_name) in self.lineage(value)

    def call(self, callee, positional, keywords=None, receiver=None):
        if isinstance(callee, Thing):
            return self.construct(callee, positional, keywords)
        if not isinstance(callee, Closure):
            return callee(*positional)
        frame = Frame(self, callee)
        frame.bind(list(positional), dict(keywords or {}), receiver)
        return frame.run()

    def construct(self, owner, positional, keywords):
        instance = Thing("object", made_by=owner)
        for holder in self.lineage(owner):
            for value in holder.entries.values():
                if isinstance(value, Closure) and value.function.is_constructor:
                    self.call(value, positional, keywords, instance)
                    return instance
        return instance


class Frame:
    def __init__(self, machine, closure):
        self.machine = machine
        self.function = closure.function
        self.cells = {**closure.captured, form.GLOBALS: Cell(machine.globals)}
        self.rounds = {}

    def __getitem__(self, name):
        return self.cells[name].value

    def __setitem__(self, name, value):
        self.cell(name).value = value
        self.rounds.pop(name, None)

    def cell(self, name):
        return self.cells.setdefault(name, Cell(Opaque(name)))

    def bind(self, positional, keywords, receiver):
        for parameter in self.function.parameters:
            if parameter.kind == "receiver" and receiver is not None:
                value = receiver
            elif parameter.kind == "rest":
                value, positional = new_list(positional), []
            elif parameter.kind == "keyword_rest":
                value = Thing("map", keywords)
            elif positional and parameter.kind != "keyword":
                value = positional.pop(0)
            else:
                value = keywords.pop(parameter.name.partition("#")[0], ABSENT)
            self[parameter.name] = value
        assert not positional, f"{self.function.name} was given too many arguments"

    def run(self):
        block = self.function.blocks[0]
        while True:
            self.machine.blocks_run += 1
            assert self.machine.blocks_run < MAX_BLOCKS, "the program does not end"
            try:
                for instruction in block.instructions:
                    self.execute(instruction)
                if isinstance(block.exit, form.Return):
                    return self[block.exit.value] if block.exit.value else None
                following = self.follow(block.exit)
            except Thrown as thrown:
                if block.handler is None:
                    raise
                self.machine.exception, following = thrown.value, block.handler
            block = self.function.blocks[following]

    def follow(self, exit):
        if isinstance(exit, form.Throw):
            raise Thrown(self[exit.value])
        if isinstance(exit, form.Branch):
            return exit.if_true if self[exit.condition] else exit.if_false
        return exit.block

    def execute(self, step):
        match step:
            case form.Assign():
                self[step.target] = self[step.source]
            case form.Constant(value=form.FunctionReference(position=position)):
                function = self.machine.functions[position]
                captured = {name: self.cell(name) for name in function.captures}
                self[step.target] = Closure(function, captured)
            case form.Constant():
                self[step.target] = step.value
            case form.Operator():
                self[step.target] = self.operate(step)
            case form.Load():
                self[step.target] = self.machine.member(self[step.base], self.key(step.key))
            case form.Store():
                store(self[step.base], self.key(step.key), self[step.value])
            case form.Call():
                self[step.target] = self.call(step)
            case form.BuildString():
                parts = [part if isinstance(part, str) else self[part.name] for part in step.parts]
                self[step.target] = "".join(map(str, parts))

    def key(self, key):
        return key.name if isinstance(key, form.Field) else self[key.name]

    def call(self, step):
        positional, keywords = [], {}
        for argument in step.arguments:
            value = self[argument.value]
            if argument.keyword:
                keywords[argument.keyword] = value
            elif not argument.spread:
                positional.append(value)
            elif value.kind == "map":
                keywords.update(value.entries)
            else:
                positional.extend(value.entries.values())
        base = self[step.base]
        if step.name is None or isinstance(base, Closure):
            return self.machine.call(base, positional, keywords)
        owner, receiver = (base.owner, base.instance) if isinstance(base, View) else (base, base)
        return self.machine.call(
            self.machine.member(owner, step.name), positional, keywords, receiver
        )

    def operate(self, step):
        if step.name in OPERATORS:
            return OPERATORS[step.name](*(self[name] for name in step.operands))
        types, operand = self.function.types, next(iter(step.operands), None)
        match step.name:
            case "object":
                return Thing("object", type_name=types.get(step.target))
            case "address":
                return self.cell(operand)
            case "caught":
                return self.machine.exception
            case "absent":
                return self[operand] is ABSENT
            case "instance":
                return self.machine.is_instance(self[operand], types[operand])
            case "cast":
                return self.cast(self[operand], types.get(step.target))
        return self.iterate(step.name, operand)

    def cast(self, value, type_name):
        owner = self.machine.globals.entries.get(type_name)
        if isinstance(value, Thing) and isinstance(owner, Thing):
            return View(value, owner)
        return int(value) if type_name == "int" and isinstance(value, float) else value

    def iterate(self, name, operand):
        """`more` moves to the next entry. Without it, `element` takes one out, as from a queue."""
        collection = self[operand]
        keys = list(collection.entries)
        if name == "more":
            self.rounds[operand] = self.rounds.get(operand, -1) + 1
            return self.rounds[operand] < len(keys)
        if operand not in self.rounds:
            return collection.entries.pop(keys[0])
        key = keys[self.rounds[operand]]
        gives_keys = collection.kind == "map" and self.machine.maps_iterate_over_keys
        return key if name == "key" or gives_keys else collection.entries[key]
