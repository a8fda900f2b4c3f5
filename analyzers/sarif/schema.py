"""The parts of SARIF 2.1.0 that are read. Tools write null for much that should be absent."""

from typing import Any

from msgspec import Struct


class _Object(Struct, frozen=True, rename="camel"):
    pass


class Message(_Object, frozen=True):
    text: str | None = None
    markdown: str | None = None
    id: str | None = None
    arguments: list[str] | None = None


class ArtifactLocation(_Object, frozen=True):
    uri: str | None = None
    uri_base_id: str | None = None
    index: int | None = None


class Artifact(_Object, frozen=True):
    location: ArtifactLocation | None = None


class Region(_Object, frozen=True):
    start_line: int | None = None
    end_line: int | None = None


class PhysicalLocation(_Object, frozen=True):
    artifact_location: ArtifactLocation | None = None
    region: Region | None = None


class Location(_Object, frozen=True):
    physical_location: PhysicalLocation | None = None
    message: Message | None = None


class Step(_Object, frozen=True):
    location: Location | None = None


class ThreadFlow(_Object, frozen=True):
    locations: list[Step] | None = None


class CodeFlow(_Object, frozen=True):
    thread_flows: list[ThreadFlow] | None = None


class Suppressed(_Object, frozen=True):
    status: str | None = None
    justification: str | None = None


class Reference(_Object, frozen=True):
    id: str | None = None
    index: int | None = None
    tool_component: dict[str, Any] | None = None


class Relationship(_Object, frozen=True):
    target: Reference | None = None


class Configuration(_Object, frozen=True):
    level: str | None = None


class Rule(_Object, frozen=True):
    id: str | None = None
    short_description: Message | None = None
    message_strings: dict[str, Message] | None = None
    default_configuration: Configuration | None = None
    relationships: list[Relationship] | None = None
    properties: dict[str, Any] | None = None


class Result(_Object, frozen=True):
    rule_id: str | None = None
    rule_index: int | None = None
    rule: Reference | None = None
    kind: str | None = None
    level: str | None = None
    baseline_state: str | None = None
    message: Message | None = None
    locations: list[Location] | None = None
    code_flows: list[CodeFlow] | None = None
    suppressions: list[Suppressed] | None = None
    taxa: list[Reference] | None = None
    properties: dict[str, Any] | None = None


class Component(_Object, frozen=True):
    name: str | None = None
    rules: list[Rule] | None = None


class Tool(_Object, frozen=True):
    driver: Component
    extensions: list[Component] | None = None


class Invocation(_Object, frozen=True):
    execution_successful: bool | None = None


class Run(_Object, frozen=True):
    tool: Tool
    results: list[Result] | None = None
    artifacts: list[Artifact] | None = None
    invocations: list[Invocation] | None = None
    original_uri_base_ids: dict[str, ArtifactLocation] | None = None


class Log(_Object, frozen=True):
    runs: list[Run]
