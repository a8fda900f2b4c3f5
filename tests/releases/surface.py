"""The names that outside scripts and stored files rely on, one a line, as `parent > child`."""

from typing import Literal, get_args, get_origin

import msgspec
import typer
import yaml
from fastapi.routing import iter_route_contexts

from analyzers.configuration.values import keys_of
from analyzers.report import Report
from analyzers.security.specs.loading import rules_of
from analyzers.security.specs.schema import Spec
from analyzers.terms import Terms
from service.api.app import create_app
from service.cli.main import app as commands
from service.settings import PREFIX, SECRETS, Settings
from tests.support.config_schema import config_schema
from tests.support.monitoring import every_family
from tests.support.programs import ROOT
from workers.conversation.comments import _COMMANDS
from workers.errands.kinds import KINDS
from workers.publishing.markers import Kind

REQUIRED = " (required)"
"""Ends the line of an input that must be given."""


def surface():
    parts = (_routes(), _command("revmend", typer.main.get_command(commands)), _settings())
    parts += (_files(), _metrics(), _action(), _stored_names())
    return sorted({line for part in parts for line in part})


def breaches(frozen, present):
    """What is gone, and what is now required of somebody who used the frozen surface."""
    old, new = ({line.removesuffix(REQUIRED) for line in each} for each in (frozen, present))
    demanded = {
        line.removesuffix(REQUIRED) for line in set(present) - set(frozen) if REQUIRED in line
    }
    return [f"gone: {name}" for name in sorted(old - new)] + [
        f"now required: {name}" for name in sorted(demanded) if name.rpartition(" > ")[0] in old
    ]


def _line(name, is_required):
    return name + (REQUIRED if is_required else "")


def _shape(name, schema, definitions, *, is_input):
    """A JSON Schema's fields, types and choices. The names of its definitions are not public."""
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]]
    for value in schema.get("enum", [schema["const"]] if "const" in schema else []):
        yield f"{name} > ={value}"
    if schema.get("type", "null") != "null":
        yield f"{name} > :{schema['type']}"
    for key, child in schema.get("properties", {}).items():
        yield _line(f"{name} > {key}", is_input and key in schema.get("required", ()))
        # The report has lines of its own.
        if key != "report":
            yield from _shape(f"{name} > {key}", child, definitions, is_input=is_input)
    parts = [schema.get("items"), schema.get("additionalProperties")]
    for part in (*parts, *schema.get("anyOf", ()), *schema.get("oneOf", ())):
        if isinstance(part, dict):
            yield from _shape(name, part, definitions, is_input=is_input)


def _routes():
    app = create_app(None)
    yield from (
        f"GET {each.path}" for each in iter_route_contexts(app.routes) if "GET" in each.methods
    )
    document = app.openapi()
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            yield from _operation(
                f"{method.upper()} {path}", operation, document["components"]["schemas"]
            )


def _operation(route, operation, definitions):
    yield route
    for parameter in operation.get("parameters", ()):
        name = f"{route} > {parameter['in']} {parameter['name']}"
        yield _line(name, parameter.get("required"))
        yield from _shape(name, parameter["schema"], definitions, is_input=True)
    if body := operation.get("requestBody"):
        yield _line(f"{route} > body", body.get("required"))
        schema = body["content"]["application/json"]["schema"]
        for form in schema.get("oneOf") or schema.get("anyOf") or [schema]:
            # Forms are told apart by their first required field.
            fields = definitions[form["$ref"].rpartition("/")[2]]
            name = f"{route} > body > with {fields['required'][0]}"
            yield name
            yield from _shape(name, fields, definitions, is_input=True)
    for status, response in operation["responses"].items():
        yield f"{route} > {status}"
        for content in response.get("content", {}).values():
            yield from _shape(f"{route} > {status}", content["schema"], definitions, is_input=False)


def _command(name, command):
    yield name
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    for parameter in command.params:
        spellings = [*parameter.opts, *parameter.secondary_opts]
        if parameter in arguments:
            spellings = [f"argument {arguments.index(parameter) + 1}"]
        for spelling in spellings:
            yield _line(f"{name} > {spelling}", parameter.required)
            for choice in _choices(parameter.type_descriptor.annotation):
                yield f"{name} > {spelling} > ={choice}"
    for word, subcommand in getattr(command, "commands", {}).items():
        yield from _command(f"{name} {word}", subcommand)


def _choices(annotation):
    if get_origin(annotation) is Literal:
        return get_args(annotation)
    return [choice for part in get_args(annotation) for choice in _choices(part)]


def _settings():
    yield "setting"
    schema = Settings.model_json_schema()
    for key, field in schema["properties"].items():
        name = f"setting > {PREFIX}{key.upper()}"
        yield _line(name, key in schema.get("required", ()))
        choices = _shape(name, field, schema.get("$defs", {}), is_input=True)
        yield from (line for line in choices if " > =" in line)
    yield from (f"setting > {PREFIX}{key.upper()}_FILE" for key in SECRETS)


def _files():
    config = config_schema()
    yield from (".revmend.toml", "spec")
    yield from _shape(".revmend.toml", config, config["definitions"], is_input=True)
    for name, kind in (("spec", Spec), ("report", Report)):
        schema = msgspec.json.schema(kind)
        yield from _shape(name, schema, schema["$defs"], is_input=kind is Spec)
    yield from (f"policy > {key}" for key in keys_of(Terms) if key != "inline_confidence")


def _metrics():
    for family in every_family():
        for sample in family.samples:
            name = f"metric {sample.name} ({family.type})"
            yield name
            for label, value in sample.labels.items():
                yield f"{name} > {label}" + ("" if label == "version" else f"={value}")
    rules = yaml.safe_load((ROOT / "deploy/monitoring/alerts.yml").read_text())
    yield from (f"alert {rule['alert']}" for group in rules["groups"] for rule in group["rules"])


def _action():
    action = yaml.safe_load((ROOT / "action.yml").read_text())
    yield "action.yml"
    for name, about in action["inputs"].items():
        yield _line(f"action.yml > input {name}", about.get("required") and "default" not in about)
    yield from (f"action.yml > output {name}" for name in action.get("outputs", ()))
    hooks = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    yield from (f"pre-commit hook {hook['id']}" for hook in hooks)


def _stored_names():
    yield from (f"rule {rule}" for rule in rules_of([]))
    yield from (f"errand {kind}" for kind in KINDS)
    yield from (f"marker {kind}" for kind in get_args(Kind))
    yield from (f"comment /revmend {name}" for name in _COMMANDS)
