"""Finds the scripts of a workflow or a composite action, and what is pasted into them."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from analyzers.security.workflows.expressions import Use, uses_in

_EXPRESSION = re.compile(r"\$\{\{((?>(?:'[^'\n]*+'|[^}$]|\$(?!\{\{)|\}(?!\}))*))\}\}")
_RESTRICTED_TYPES = ("boolean", "number", "choice", "environment")
_UNTRUSTED = 0.9
_FROM_A_CALLER = 0.3


class NotYaml(Exception):
    """Its message says where, or why."""


class Injection(NamedTuple):
    job: str
    line: int
    expression: str
    context: str
    confidence: float
    variable: tuple[str, int] | None = None
    """The name and line of the environment variable that it passes through."""

    @property
    def is_input(self) -> bool:
        return self.confidence == _FROM_A_CALLER


def injections_in(text: str) -> list[Injection]:
    """`text` has LF line ends. Nothing is constructed from the YAML. Raises `NotYaml`."""
    # YAML refuses these, or takes them for line ends as git does not.
    text = re.sub("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]", " ", text)
    try:
        documents = list(yaml.compose_all(text, yaml.SafeLoader))
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise NotYaml(f"near line {mark.line + 1}" if mark else "it is nested too deeply") from None
    return [each for root in documents for each in _Workflow(text, root).injections()]


class _Workflow:
    def __init__(self, text: str, root: Node) -> None:
        self._text = text
        self._members: dict[int, dict[str, Node]] = {}
        self._root = self._of(root)
        declared = [
            self._of(event).get("inputs") for event in self._of(self._root.get("on")).values()
        ]
        self._restricted = {
            name.lower()
            for inputs in declared
            for name, details in self._of(inputs).items()
            if _text_of(self._of(details).get("type")) in _RESTRICTED_TYPES
        }

    def injections(self) -> Iterator[Injection]:
        jobs = {**self._of(self._root.get("jobs")), "": self._root.get("runs")}
        # An alias repeats a node, and can do so very often.
        seen: set[int] = set()
        for name, job in jobs.items():
            steps = self._of(job).get("steps")
            if not isinstance(steps, SequenceNode) or id(steps) in seen:
                continue
            seen.add(id(steps))
            for step in map(self._of, steps.value):
                script = self._script(step)
                if isinstance(script, ScalarNode) and id(script) not in seen:
                    seen.add(id(script))
                    scopes = [
                        self._of(each.get("env")) for each in (self._root, self._of(job), step)
                    ]
                    variables = {
                        key.lower(): node for scope in scopes for key, node in scope.items()
                    }
                    yield from self._in_script(name, script, variables)

    def _script(self, step: Mapping[str, Node]) -> Node | None:
        action = _text_of(step.get("uses")).partition("@")[0].lower()
        return step.get("run") or self._of(step.get("with")).get(_known()["scripts"].get(action))

    def _in_script(
        self, job: str, script: ScalarNode, variables: Mapping[str, Node]
    ) -> Iterator[Injection]:
        """The surest of each line."""
        found: dict[int, Injection] = {}
        position, line = script.start_mark.index, script.start_mark.line + 1
        for expression in _EXPRESSION.finditer(script.value):
            written = self._text.find("${{", position, script.end_mark.index)
            if written >= 0:
                line += self._text.count("\n", position, written)
                position = written + 1
            for use in uses_in(expression[1]):
                for source, variable in _through_variables(use, variables):
                    confidence = self._confidence(source)
                    if confidence > (found[line].confidence if line in found else 0):
                        code = " ".join(expression[0].split())
                        found[line] = Injection(
                            job, line, code, source.context, confidence, variable
                        )
        yield from found.values()

    def _confidence(self, use: Use) -> float:
        context = re.sub(r"\.\d+(?=\.|$)", ".*", use.context)
        for untrusted in _known()["contexts"]["untrusted"]:
            if context == untrusted or (use.is_whole and untrusted.startswith(f"{context}.")):
                return _UNTRUSTED
        given = re.fullmatch(r"(?:github\.event\.)?inputs\.(.+)", context)
        return _FROM_A_CALLER if given and given[1] not in self._restricted else 0

    def _of(self, node: Node | None) -> dict[str, Node]:
        if not isinstance(node, MappingNode):
            return {}
        if id(node) not in self._members:
            self._members[id(node)] = {_text_of(key): value for key, value in node.value}
        return self._members[id(node)]


def _through_variables(
    use: Use, variables: Mapping[str, Node]
) -> Iterator[tuple[Use, tuple[str, int] | None]]:
    yield use, None
    scope, _, name = use.context.partition(".")
    if scope == "env" and (node := variables.get(name)):
        for expression in _EXPRESSION.finditer(_text_of(node)):
            yield from ((each, (name, node.start_mark.line + 1)) for each in uses_in(expression[1]))


def _text_of(node: Node | None) -> str:
    return str(node.value) if isinstance(node, ScalarNode) else ""


@cache
def _known() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("contexts.toml").read_text("utf-8"))
