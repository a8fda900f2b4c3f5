"""Finds the untrusted values in HTML that code puts together, and where in the page each stands."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from analyzers.repair.templates.strings import HOLE, hole, parts_of
from analyzers.repair.templates.syntax import Code, Declined
from analyzers.repair.templates.tracing import Tracer

COMMENT = "Escape the values for HTML where they are written into the page"

Place = Literal["text", "attribute", "url", "script", "tag"]

_TAG = re.compile(r"</?[a-zA-Z!][^<>]*>|<[a-zA-Z][\w-]*\s|&\w+;")
_OPENING = re.compile(r"<[a-zA-Z!/]")
_COMPLETE = re.compile(
    r"""<!--.*?--> | <(script|style)\b.*?</\1\s*>
      | <(?!script\b|style\b|!--)[a-z!/](?:"[^"]*"|'[^']*'|[^'">])*>""",
    re.VERBOSE | re.DOTALL | re.IGNORECASE,
)
_OPEN_ATTRIBUTE = re.compile(
    r"""<(?:"[^"]*"|'[^']*'|[^'">])*?\s(?P<name>[^\s"'=]+)\s*=\s*(?:"(?P<a>[^"]*)|'(?P<b>[^']*))"""
)
_RUNS = re.compile(r"on\w+|style|srcdoc|http-equiv|(v-|x-|ng-|hx-on|[:@]).*")
_ADDRESSES = re.compile(r"(xlink:)?href|src(set)?|(form)?action|data|poster|background|ping")
# After such a start, no value can choose the scheme or the host.
_FIXED_START = re.compile(r"https?://[\w.:-]+[/?#]|/[\w?#]|[?#]|[\w.-]+[/?#]|mailto:|tel:")
_GIVES_MARKUP = re.compile(
    r"(?i).*(html|markdown|marked|render|nl2br|linkify|highlight|escape|sanitiz|clean|markup).*"
    r"|esc|[eh]|json_encode|stringify|dumps|(raw)?urlencode|encodeURI\w*|quote(_plus)?"
)
_RENDERER = re.compile(
    r"(?i)\W*(marked|\w*markdown\w*|parsedown\w*|commonmark\w*|showdown|mistune|textile|docutils"
    r"|blackfriday|bbcode|bluemonday|\w*purif\w*|autolinker|hljs|handlebars|mustache|pug|ejs)\W*"
)
_OTHER_TYPE = re.compile(
    r"(?i)text/(plain|csv|javascript|css)|application/(json|javascript|octet)"
    r"|\.type\(\s*.(text|txt|json)\b.\)"
)


def place_in(page: str) -> Place:
    """Where a value stands that comes after this much of a page."""
    position = 0
    while opening := _OPENING.search(page, position):
        complete = _COMPLETE.match(page, opening.start())
        if complete is None:
            return _place_in_tag(page[opening.start() :])
        position = complete.end()
    return "tag" if page.endswith("<") else "text"


def _place_in_tag(tag: str) -> Place:
    if re.match(r"(?i)<(script|style)\b", tag):
        return "script"
    if tag.startswith("<!--"):
        return "text"
    attribute = _OPEN_ATTRIBUTE.fullmatch(tag)
    if attribute is None:
        return "tag"
    name, start = attribute["name"].lower(), attribute["a"] or attribute["b"] or ""
    if _RUNS.fullmatch(name) or HOLE.search(name) or "http-equiv" in tag.lower():
        return "script"
    return "url" if _ADDRESSES.fullmatch(name) and not _FIXED_START.match(start) else "attribute"


_WHY_NOT = {
    "url": "chooses an address, where escaping does not stop `javascript:`",
    "script": "stands in a script or a style, where escaping for HTML is not enough",
    "tag": "stands in a tag but between no quotes, where escaping is not enough",
}


def values_to_escape(tracer: Tracer, written: Sequence[Code | str], page: str = "") -> list[Code]:
    """`written` is what the sink writes, after `page`."""
    if _OTHER_TYPE.search(tracer.language.function_of(tracer.sink).text) and not any(
        _Search(tracer).is_markup(each) for each in written if isinstance(each, Code)
    ):
        raise Declined("the response may not be HTML, and escaping would then change it")
    search = _Search(tracer)
    for code in written:
        page = page + code if isinstance(code, str) else search.visit(code, page)
    if not search.found:
        raise Declined("the input is mixed with markup in a way that cannot be taken apart")
    if not _TAG.search(page) and tracer.flow.confidence < 0.5:
        raise Declined("nothing shows that the text is written into a page")
    return list(search.found)


@dataclass
class _Search:
    tracer: Tracer
    found: dict[Code, None] = field(default_factory=dict)
    _entered: list[Code] = field(default_factory=list)

    def visit(self, code: Code, page: str) -> str:
        """Gives the page as it is after the value."""
        if code in self._entered:
            return page
        self._entered.append(code)
        page = self._visit(code, page)
        self._entered.pop()
        return page

    def _visit(self, code: Code, page: str) -> str:
        language = self.tracer.language
        if built := language.read(code):
            for part in parts_of(built.text):
                if isinstance(part, str):
                    page += part
                elif part in built.numeric:
                    page += hole(0)
                elif part in built.formatted and self.tracer.is_input(built.values[part]):
                    raise Declined("a value in the markup has a format of its own")
                else:
                    page = self.visit(built.values[part], page)
            return page
        if (items := self._joined_by_tags(code)) and not self.is_markup(items):
            if self.tracer.is_input(items):
                raise Declined(f"the items of `{items.text}` would each have to be escaped")
            return page + hole(0)
        if self.is_markup(code) or self._is_address(code, page):
            return self._descend(code, page)
        if self.tracer.is_input(code):
            if (place := place_in(page)) in _WHY_NOT:
                raise Declined(f"`{code.text}` {_WHY_NOT[place]}")
            if any("html" in part.text.lower() for part in self.tracer.ingredients(code)):
                raise Declined(f"`{code.text}` may be meant to hold HTML, which needs a sanitizer")
            self.found[code] = None
        return page + hole(0)

    def _joined_by_tags(self, code: Code) -> Code | None:
        """The list, if markup is put between its items."""
        joined = self.tracer.language.joined(code)
        return joined[1] if joined and self.is_markup(joined[0]) else None

    def _is_address(self, code: Code, page: str) -> bool:
        """An address that is built elsewhere may have a start that makes it safe."""
        read = self.tracer.language.read
        return place_in(page) == "url" and all(map(read, self.tracer.origins(code)))

    def _descend(self, code: Code, page: str) -> str:
        tracer, language = self.tracer, self.tracer.language
        if language.is_variable(code) and not tracer.is_parameter(code):
            start = page
            for step in tracer.steps(code):
                if (
                    step.kind == "part"
                    and tracer.is_input(code)
                    and not self._is_loop_over_markup(code)
                ):
                    raise Declined(f"`{code.text}` may hold markup as well as input")
                page = start if step.kind == "set" else page
                for value in step.values:
                    page = self.visit(value, page)
            return page
        sources = tracer.sources(code) or self._before_line_breaks(code)
        if tracer.is_parameter(code):
            sources = self._nearest(sources)
        if code.type in language.lists:
            for source in sources:
                page = self.visit(source, page)
            return page
        pages = [self.visit(source, page) for source in sources]
        return pages[-1] if pages else page + hole(0)

    def _is_loop_over_markup(self, variable: Code) -> bool:
        values = [value for step in self.tracer.steps(variable) for value in step.values]
        origins = [origin for value in values for origin in self.tracer.origins(value)]
        return all(map(self.tracer.language.read, origins))

    def _nearest(self, arguments: list[Code]) -> list[Code]:
        """Of what several callers pass, that of the callers which have a part in this flaw."""
        function_of = self.tracer.language.function_of
        near = [each for each in arguments if self.tracer.is_on_flow(function_of(each))]
        return near or arguments

    def _before_line_breaks(self, code: Code) -> list[Code]:
        """The text of a call that only turns line ends into tags: it can be escaped first."""
        call = self.tracer.language.call(code)
        if call and call.name == "nl2br":
            return list(call.arguments[:1])
        if call and call.receiver and call.name.startswith("replace") and call.arguments:
            is_line_end = re.fullmatch(r"""["'/](\\r\??)?\\n["'/]g?""", call.arguments[0].text)
            return [call.receiver] if is_line_end else []
        return []

    def _is_renderer(self, receiver: Code) -> bool:
        """A library that makes HTML, or one of its objects, whatever the method is called."""
        parts = self.tracer.ingredients(receiver)
        calls = map(self.tracer.language.call, self.tracer.origins(receiver))
        names = [*(part.text for part in parts), *(call.name for call in calls if call)]
        return any(map(_RENDERER.fullmatch, names))

    def is_markup(self, code: Code) -> bool:
        """Whether it may hold HTML that is meant, or was escaped already."""
        language = self.tracer.language
        for part in self.tracer.ingredients(code):
            built, call = language.read(part), language.call(part)
            if built and (_TAG.search(built.plain) or re.search("=[\"']", built.plain)):
                return True
            if call and (_GIVES_MARKUP.fullmatch(call.name) or self._joined_by_tags(part)):
                return True
            if call and call.receiver and self._is_renderer(call.receiver):
                return True
            if call and call.name.startswith("read") and self.tracer.callee(part) is None:
                return not language.request.fullmatch(call.receiver.text if call.receiver else "")
        return False
