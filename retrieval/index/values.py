"""Works out what an expression stands for, from declared, constructed and returned types."""

from retrieval.index.meanings import External, Instance, Meaning, Meanings, Module
from retrieval.index.names import Names, inside, targets_among, types_among, unique
from retrieval.index.table import sees
from retrieval.index.targets import Target
from retrieval.index.type_text import TypeName, read_type
from retrieval.languages.resolver import Resolver
from retrieval.parsing.facts import (
    CALLED,
    ELEMENT,
    LATER_RESULTS,
    LITERAL,
    TYPE_KINDS,
    TYPED,
    UNKNOWN,
    VALUE_KINDS,
    Binding,
    Chain,
)

_MOST_MEANINGS = 8
BUILT_IN = External("<built-in>")


class Values:
    def __init__(self, names: Names) -> None:
        self._names = names
        self._files = names.files

    def evaluate(self, path: str, chain: Chain, position: int) -> Meanings:
        """What a chain stands for at a byte of a file. A last name is not followed to its value."""
        resolver = self._names.resolver(path)
        if result := LATER_RESULTS.get(chain[-1]):
            return self._later_results(
                self.evaluate(path, chain[:-2] or (UNKNOWN,), position), result
            )
        found = self._start(path, chain[0], position)
        steps = chain[1:]
        if chain[0] in resolver.super_names and steps[:1] == (CALLED,):
            steps = steps[1:]
        for step in steps:
            if step == CALLED:
                found = self._results(found)
            elif step == ELEMENT:
                found = unique(each for held in self.held(found) for each in self._elements(held))
            else:
                holders, found = found, self.member(found, step, resolver)
                if not inside(found):
                    found = resolver.extensions(path, self.held(holders), step) or found
            found = found[:_MOST_MEANINGS]
        return found

    def member(self, holders: Meanings, name: str, resolver: Resolver) -> Meanings:
        """A member of a module, a type or a value."""
        # A variable can hold definitions of its own, as an object literal does.
        variables = tuple(each for each in targets_among(holders) if _is_value(each))
        if own := self._names.step(variables, name):
            return own
        found = unique(
            each for held in self.held(holders) for each in self._of(held, name, resolver)
        )
        return inside(found) or found

    def held(self, meanings: Meanings) -> Meanings:
        """With each variable, field and property replaced by its value."""
        found: list[Meaning] = []
        for meaning in meanings:
            if isinstance(meaning, Target) and _is_value(meaning):
                found += self._value(meaning)
            else:
                found.append(meaning)
        return unique(found)

    def _start(self, path: str, first: str, position: int) -> Meanings:
        table = self._files.table(path)
        if first == UNKNOWN or table is None:
            return ()
        if first == LITERAL:
            return (BUILT_IN,)
        if first.startswith(TYPED):
            return self._typed(path, first[1:], position)
        resolver = self._names.resolver(path)
        is_self = first in resolver.self_names or first in resolver.super_names
        if is_self and (own := self._own_object(path, position, first in resolver.super_names)):
            return own
        bindings = table.bindings(first, position)
        if not bindings or self._is_hidden(path, bindings[0], position):
            found = () if is_self else self._names.lookup(path, first, position)
            # A local that is set later still counts, for a closure or a comprehension.
            bindings = table.visible(first, position) if found == (External(first),) else []
            if not bindings:
                return found
        # A declared type outlasts later assignments. Otherwise the latest that is known counts.
        known: Meanings = ()
        for binding in sorted(bindings, key=lambda each: each.type is None)[:_MOST_MEANINGS]:
            known = known or self._bound(path, binding)
        return known

    def _is_hidden(self, path: str, binding: Binding, position: int) -> bool:
        """Whether a nearer function or import has the same name."""
        table = self._files.table(path)
        scopes = [each.scope for each in (table.named(binding.name) if table else ())]
        scopes += [each.scope for each in self._names.named_imports(path, binding.name)]
        return any(
            scope and sees(scope, position) and scope[0] >= binding.scope[0] for scope in scopes
        )

    def _own_object(self, path: str, position: int, as_base: bool) -> Meanings:
        table = self._files.table(path)
        around = table.around(position) if table else []
        type_ = next(self._names.enclosing_types(path, position), None)
        if type_ is None:
            # A method of an object literal belongs to the variable that holds it.
            has_holder = len(around) > 1 and around[1].kind == "variable" and not as_base
            return (Target(path, around[1]),) if has_holder else ()
        if not as_base:
            return (Instance(type_),)
        is_mixin = self._names.resolver(path).is_mixin
        bases = [b for b in self._names.bases(type_) if not (isinstance(b, Target) and is_mixin(b))]
        return tuple(Instance(b) if isinstance(b, Target) else b for b in bases) or (BUILT_IN,)

    def _bound(self, path: str, binding: Binding) -> Meanings:
        type_of = self._names.resolver(path).type_of_local
        return self._names.memo.answer(
            ("binding", path, binding),
            lambda: self._declared(
                path, type_of(path, binding), binding.value, binding.position - 1
            ),
        )

    def _value(self, target: Target) -> Meanings:
        """What a variable holds, or a function returns."""
        definition = target.definition
        type_of = self._names.resolver(target.path).type_of
        return self._names.memo.answer(
            ("value", target),
            lambda: self._declared(
                target.path, type_of(target), definition.value, definition.value_position
            ),
        )

    def _declared(self, path: str, type_: str | None, value: Chain, position: int) -> Meanings:
        declared = self._typed(path, type_, position) if type_ else ()
        if declared or not value:
            return declared
        found = self.evaluate(path, value, position)
        # A variable that holds definitions stands for itself.
        return self.held(found) or tuple(each for each in targets_among(found) if _is_value(each))

    def _typed(self, path: str, text: str, position: int) -> Meanings:
        choices = read_type(text, self._names.resolver(path).ignored_in_types)
        return self._instances(path, choices, position)

    def _instances(self, path: str, choices: tuple[TypeName, ...], position: int) -> Meanings:
        return unique(each for one in choices for each in self._instance(path, one, position))

    def _instance(self, path: str, written: TypeName, position: int) -> Meanings:
        resolver = self._names.resolver(path)
        parts, arguments = written.parts, written.arguments
        elements = self._instances(path, arguments[-1], position) if arguments else ()
        if not parts:
            return (External(BUILT_IN.name, elements),)
        if parts[-1] in resolver.open_types:
            return ()
        if len(parts) == 1 and parts[0] in resolver.self_names:
            return self._own_object(path, position, as_base=False)
        found = self._names.dotted(path, parts, position)
        types = types_among(found)
        is_wrapper = parts[-1] in resolver.wrapper_types and bool(arguments)
        # A project's own `type Result<T> = ...` is still the wrapper.
        if types and not (is_wrapper and types[0].definition.kind == "type"):
            return tuple(Instance(type_) for type_ in types)
        if is_wrapper:
            return self._instances(path, arguments[0], position)
        if len(parts) == 1 and len(parts[0]) == 1:
            return ()  # a type parameter
        outside = tuple(External(e.name, elements) for e in found if isinstance(e, External))
        # What is left is an alias kept in a variable.
        return outside or tuple(Instance(type_) for type_ in types_among(self.held(found)))

    def _of(self, holder: Meaning, name: str, resolver: Resolver) -> Meanings:
        if isinstance(holder, External):
            if name in resolver.element_methods:
                return (External(CALLED, holder.elements),)
            if name in resolver.view_methods:
                return (External(CALLED, (holder,)),)
        elif not isinstance(holder, Module) and (special := resolver.member_of(holder, name)):
            return special
        if found := self._names.step((holder,), name):
            return found
        if isinstance(holder, Module):
            # The module may stand for one value, as with `module.exports = new Store()`.
            instances = [
                e for e in self.held(self._names.called(holder)) if isinstance(e, Instance)
            ]
            return self._names.step(tuple(instances), name)
        type_ = holder.type if isinstance(holder, Instance) else holder
        if not isinstance(type_, Target) or type_.definition.kind not in TYPE_KINDS:
            return ()
        if type_.definition.kind == "type" and (aliased := self._value(type_)):
            question = ("aliased", type_, name)
            return self._names.memo.answer(question, lambda: self.member(aliased, name, resolver))
        outside = [each for each in self._names.ancestors(type_) if isinstance(each, External)]
        return self._names.step(tuple(outside[:1]), name)

    def _results(self, callees: Meanings) -> Meanings:
        held = self.held(callees)
        results = unique(each for callee in held for each in self._result(callee))
        # A value that cannot be called was reached through its generated getter.
        is_getter = held != callees and not any(isinstance(each, Target) for each in held)
        return held if is_getter and any(map(_is_field, targets_among(callees))) else results

    def _later_results(self, callees: Meanings, result: int) -> Meanings:
        found: list[Meaning] = []
        for callee in targets_among(callees):
            ignored = self._names.resolver(callee.path).ignored_in_types
            choices = read_type(callee.definition.type or "", ignored, result)
            found += self._instances(callee.path, choices, callee.definition.value_position)
        return unique(found)

    def _result(self, callee: Meaning) -> Meanings:
        if isinstance(callee, External):
            return callee.elements if callee.name == CALLED else (External(callee.name + CALLED),)
        if isinstance(callee, Instance):
            # Where `cls` or `static` stands for the type, calling it makes another instance.
            return (callee,) if callee.type.definition.kind == "class" else ()
        if isinstance(callee, Module):
            called = self._names.called(callee)
            return unique(each for one in self.held(called) for each in self._result(one))
        if callee.definition.kind in TYPE_KINDS:
            return (Instance(callee),)
        if callee.definition.kind == "constructor" and (owner := self._names.owner(callee)):
            return (Instance(owner),)
        return self._value(callee)

    def _elements(self, container: Meaning) -> Meanings:
        if isinstance(container, External):
            return container.elements
        if isinstance(container, Instance) and container.type.definition.kind == "type":
            aliased = self._value(container.type)
            return unique(
                e for each in aliased if isinstance(each, External) for e in each.elements
            )
        # A generic type or function with its arguments, or a pointer used as an array.
        return (container,)


def _is_field(target: Target) -> bool:
    return target.definition.kind == "field"


def _is_value(target: Target) -> bool:
    return target.definition.kind in VALUE_KINDS
