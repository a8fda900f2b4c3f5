"""Prompts from template files, in which `fenced` and `quoted` lay out untrusted text."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

from analyzers.llm.exchange import Prompt
from analyzers.review import listing
from retrieval.lazy import cached_property

if TYPE_CHECKING:
    from jinja2 import Environment


class PromptTemplates:
    def __init__(self, folder: Path, *included: Path) -> None:
        """Its templates may include those of the other folders."""
        self._folder = folder
        self._included = included

    def prompt(self, name: str, /, **values: object) -> Prompt:
        """From the folder of that name: the system text, the user text and any answer's schema."""
        schema = self._folder / name / "answer.json"
        return Prompt(
            system=self.render(f"{name}/system.jinja", **values),
            user=self.render(f"{name}/user.jinja", **values),
            schema=json.loads(schema.read_text(encoding="utf-8")) if schema.exists() else None,
        )

    def render(self, template: str, /, **values: object) -> str:
        return self._environment.get_template(template).render(values)

    @cached_property
    def _environment(self) -> "Environment":
        """Made on first use, since a review with no model needs no Jinja."""
        from jinja2 import Environment, FileSystemLoader, StrictUndefined

        environment = Environment(
            loader=FileSystemLoader([self._folder, *self._included]),
            undefined=StrictUndefined,
            trim_blocks=True,
            auto_reload=False,
        )
        environment.filters.update(fenced=listing.fenced, quoted=listing.quoted)
        return environment
