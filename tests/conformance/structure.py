"""What must hold in every form, whatever was lowered."""

import msgspec

from retrieval.parsing import form


def check_structure(file_form, source):
    assert (
        msgspec.msgpack.decode(msgspec.msgpack.encode(file_form), type=form.FileForm) == file_form
    )
    assert file_form.functions[0].name == ""
    line_count = source.count(b"\n") + 1
    for position, function in enumerate(file_form.functions):
        assert function.parent is None or function.parent < position, function.name
        assert function.parent is not None or not function.captures, function.name
        names = [parameter.name for parameter in function.parameters]
        assert len({*names, *function.captures}) == len(names) + len(function.captures)
        for span in _spans(function):
            assert 0 <= span.start <= span.end <= len(source), (function.name, span)
            assert 1 <= span.start_line <= span.end_line <= line_count, (function.name, span)
        _check_references(file_form, function)
        _check_temporaries(function)


def steps(function):
    for block in function.blocks:
        yield from block.instructions
        yield block.exit


def reads(step):
    names = [getattr(step, part, None) for part in ("source", "base", "condition")]
    names += getattr(step, "operands", ())
    names += [argument.value for argument in getattr(step, "arguments", ())]
    pieces = [*getattr(step, "parts", ()), getattr(step, "key", None)]
    names += [piece.name for piece in pieces if isinstance(piece, form.Variable)]
    if isinstance(step, form.Store | form.Return | form.Throw):
        names.append(step.value)
    return [name for name in names if name is not None]


def _spans(function):
    yield function.span
    for holder in [*function.parameters, *steps(function)]:
        yield holder.span
        yield from (argument.span for argument in getattr(holder, "arguments", ()))


def _successors(block):
    if isinstance(block.exit, form.Jump):
        return [block.exit.block]
    if isinstance(block.exit, form.Branch):
        return [block.exit.if_true, block.exit.if_false]
    return []


def _check_references(file_form, function):
    for block in function.blocks:
        for target in [*_successors(block), block.handler or 0]:
            assert 0 <= target < len(function.blocks), function.name
    for step in steps(function):
        if isinstance(step, form.Constant) and isinstance(step.value, form.FunctionReference):
            assert 0 < step.value.position < len(file_form.functions), function.name


def _check_temporaries(function):
    """Every block is reached, and on every path a temporary is written before it is read."""
    written = [_bits(step.target for step in _writers(block)) for block in function.blocks]
    at_entry, waiting = {0: 0}, [0]
    while waiting:
        number = waiting.pop()
        block = function.blocks[number]
        edges = [(target, at_entry[number] | written[number]) for target in _successors(block)]
        if block.handler is not None:
            edges.append((block.handler, at_entry[number]))
        for target, known in edges:
            narrowed = known & at_entry.get(target, known)
            if narrowed != at_entry.get(target):
                at_entry[target] = narrowed
                waiting.append(target)
    assert len(at_entry) == len(function.blocks), function.name
    for number, block in enumerate(function.blocks):
        known = at_entry[number]
        for step in [*block.instructions, block.exit]:
            assert not _bits(reads(step)) & ~known, (function.name, step)
            known |= _bits([getattr(step, "target", "")])


def _writers(block):
    return [step for step in block.instructions if not isinstance(step, form.Store)]


def _bits(names):
    bits = 0
    for name in names:
        if name.startswith("%"):
            bits |= 1 << int(name[1:])
    return bits
