"""What is worked out about a function once, before it is run."""

from dataclasses import dataclass
from itertools import pairwise

from analyzers.security.engine.solver import successors_of
from analyzers.security.engine.usage import is_temporary
from retrieval.parsing import form


@dataclass(frozen=True, slots=True)
class AddressOf:
    """`&p->field` or `&items[i]`. The form loads the value first, which the program does not."""

    load: form.Load
    target: str


Action = form.Instruction | AddressOf


@dataclass(frozen=True)
class Prepared:
    function: form.Function
    actions: list[list[Action]]
    """By block."""
    live: list[set[str]]
    """By block, the variables that may still be read from its start."""
    assigned_in_loop: dict[int, set[str]]
    """By the head of each loop."""
    addressed_globals: set[str]
    size: int


def prepare(function: form.Function) -> Prepared:
    actions = [_with_addresses(block.instructions) for block in function.blocks]
    addressed = {
        each.load.key.name
        for block in actions
        for each in block
        if isinstance(each, AddressOf) and each.load.base == form.GLOBALS
    }
    size = sum(map(len, actions)) + len(actions)
    return Prepared(function, actions, _live(function), _loops(function), addressed, size)


def _with_addresses(instructions: tuple[form.Instruction, ...]) -> list[Action]:
    addresses = {
        first.target: AddressOf(first, pointer)
        for first, second in pairwise(instructions)
        if isinstance(first, form.Load) and (pointer := _address_taken(first, second))
    }
    pointers = {each.target for each in addresses.values()}
    actions: list[Action] = []
    for instruction in instructions:
        if isinstance(instruction, form.Store):
            # After a call, the form writes the loaded copy back.
            if instruction.value not in addresses:
                actions.append(instruction)
        elif instruction.target not in pointers:
            actions.append(addresses.get(instruction.target, instruction))
    return actions


def _address_taken(load: form.Load, following: form.Instruction) -> str | None:
    if following.span != load.span:
        return None
    match following:
        case form.Operator(name="address", operands=(load.target,)):
            return following.target
        case form.Assign(source=load.target) if is_temporary(following.target):
            return following.target
    return None


def _written(block: form.Block) -> set[str]:
    return {each.target for each in block.instructions if not isinstance(each, form.Store)}


def _live(function: form.Function) -> list[set[str]]:
    blocks = function.blocks
    addressed = {
        each.operands[0]
        for block in blocks
        for each in block.instructions
        if isinstance(each, form.Operator) and each.name == "address"
    }
    live = [_read_first(block) | addressed for block in blocks]
    written = [_written(block) for block in blocks]
    earlier: list[list[int]] = [[] for _ in blocks]
    for number, block in enumerate(blocks):
        for successor in successors_of(block):
            earlier[successor].append(number)
    pending = list(range(len(blocks)))
    while pending:
        number = pending.pop()
        for previous in earlier[number]:
            if more := live[number] - written[previous] - live[previous]:
                live[previous] |= more
                pending.append(previous)
    return live


def _read_first(block: form.Block) -> set[str]:
    read: set[str] = set()
    written: set[str] = set()
    for step in (*block.instructions, block.exit):
        read.update(each for each in _operands(step) if each not in written)
        if target := getattr(step, "target", None):
            written.add(target)
    return read


def _operands(step: form.Instruction | form.Exit) -> list[str]:
    match step:
        case form.Assign():
            return [step.source]
        case form.Operator():
            return list(step.operands)
        case form.Load():
            return [step.base, step.key.name]
        case form.Store():
            return [step.base, step.key.name, step.value]
        case form.Call():
            return [step.base, *(argument.value for argument in step.arguments)]
        case form.Branch():
            return [step.condition]
        case form.Return(value=str(value)):
            return [value]
    return []


def _loops(function: form.Function) -> dict[int, set[str]]:
    """Blocks are in the order of the source, so a loop is those from its head to its last jump."""
    ends = {
        successor: number
        for number, block in enumerate(function.blocks)
        for successor in successors_of(block)
        if successor <= number
    }
    return {
        head: {name for block in function.blocks[head : end + 1] for name in _written(block)}
        for head, end in ends.items()
    }
