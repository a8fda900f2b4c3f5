"""What a function's instructions read and write, gathered once and without running it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from analyzers.security.engine.solver import Shortcuts
from retrieval.lazy import cached_property
from retrieval.parsing import form


@dataclass
class Usage:
    function: form.Function
    lasting: set[str] = field(default_factory=set)
    """The variables whose value a block takes from an earlier one."""
    addressed: set[str] = field(default_factory=set)
    defaulted: set[str] = field(default_factory=set)
    mentions: set[str] = field(default_factory=set)
    """The names of the fields, globals and callees that it uses."""
    stores: set[str] = field(default_factory=set)
    """Those that it assigns to."""

    def slice(self, name: str) -> dict[int, list[form.Instruction]]:
        """By block, the instructions that a variable or field of this name may depend on."""
        pending = [name, f".{name}"]
        seen = set(pending)
        needed: dict[tuple[int, int], form.Instruction] = {}
        for wanted in pending:
            for block, position in self._definitions.get(wanted, ()):
                instruction = self.function.blocks[block].instructions[position]
                needed[block, position] = instruction
                used = list(_operands(instruction))
                if isinstance(instruction, form.Load) and isinstance(instruction.key, form.Field):
                    used.append(f".{instruction.key.name}")
                pending += [each for each in used if each not in seen]
                seen.update(used)
        blocks: dict[int, list[form.Instruction]] = {}
        for block, position in sorted(needed):
            blocks.setdefault(block, []).append(needed[block, position])
        return blocks

    @cached_property
    def shortcuts(self) -> Shortcuts:
        return Shortcuts(self.function)

    @cached_property
    def _definitions(self) -> dict[str, list[tuple[int, int]]]:
        """Where each variable, and each `.field`, is written."""
        outer = {form.GLOBALS, *(parameter.name for parameter in self.function.parameters)}
        definitions: dict[str, list[tuple[int, int]]] = {}
        for number, block in enumerate(self.function.blocks):
            for position, instruction in enumerate(block.instructions):
                if isinstance(instruction, form.Store):
                    key = instruction.key
                    written = [f".{key.name}"] if isinstance(key, form.Field) else []
                    written += [] if instruction.base in outer else [instruction.base]
                else:
                    written = [instruction.target]
                for name in written:
                    definitions.setdefault(name, []).append((number, position))
        return definitions


def is_temporary(variable: str) -> bool:
    return variable.startswith("%")


def source_name(variable: str) -> str:
    """As it is written, without the number that tells it from its namesakes."""
    return variable.partition("#")[0]


def last_element(collection: str) -> str:
    """The variable in which the analysis keeps the element last taken from a collection."""
    return f"{collection}[]"


def usage_of(function: form.Function) -> Usage:
    usage = Usage(function)
    for block in function.blocks:
        written: set[str] = set()
        for instruction in (*block.instructions, block.exit):
            operands = set(_operands(instruction))
            usage.lasting |= operands - written
            if target := getattr(instruction, "target", None):
                written.add(target)
            _note_names(usage, instruction)
    return usage


def _note_names(usage: Usage, instruction: form.Instruction | form.Exit) -> None:
    match instruction:
        case form.Load(key=form.Field(name)) | form.Call(name=str(name)):
            usage.mentions.add(name)
        case form.Store(key=form.Field(name)):
            usage.stores.add(name)
            usage.mentions.add(name)
        case form.Operator(name="address"):
            usage.addressed.update(instruction.operands)
        case form.Operator(name="element"):
            usage.lasting.add(last_element(instruction.operands[0]))
        case form.Operator(name="absent"):
            usage.defaulted.update(instruction.operands)


def _operands(instruction: form.Instruction | form.Exit) -> Iterator[str]:
    match instruction:
        case form.Assign():
            yield instruction.source
        case form.Operator():
            yield from instruction.operands
        case form.Load() | form.Store():
            yield instruction.base
            if isinstance(instruction.key, form.Variable):
                yield instruction.key.name
            if isinstance(instruction, form.Store):
                yield instruction.value
        case form.Call():
            yield instruction.base
            yield from (argument.value for argument in instruction.arguments)
        case form.BuildString():
            yield from (part.name for part in instruction.parts if isinstance(part, form.Variable))
        case form.Branch():
            yield instruction.condition
        case form.Return(value=str(value)) | form.Throw(value=str(value)):
            yield value
