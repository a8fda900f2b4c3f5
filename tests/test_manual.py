"""Holds the manual against the code. Settings, routes, rules and metrics have their own tests."""

import re

import msgspec
import pytest
from typer.main import get_command
from typer.testing import CliRunner

from analyzers.report import Report
from service.cli.main import app
from tests.support.programs import ROOT

PAGES = {
    page: page.read_text() for page in [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
}
PACKAGES = ("service", "scoring", "workers", "storage", "analyzers", "retrieval")
FENCED = re.compile(r"^ *(`{3,}).*?^ *\1$", re.DOTALL | re.MULTILINE)


def commands(command=None, name="revmend"):
    """The flags of each command, by its whole name."""
    command = command or get_command(app)
    flags = {flag for parameter in command.params for flag in parameter.opts}
    found = {name: {flag for flag in flags if flag.startswith("--")}}
    for word, inner in getattr(command, "commands", {}).items():
        found |= commands(inner, f"{name} {word}")
    return found


def anchors_of(page):
    headings = re.findall(r"(?m)^#+ (.*)", FENCED.sub("", PAGES[page]))
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links_of(page):
    prose = re.sub(r"`[^`\n]*`", "", FENCED.sub("", PAGES[page]))
    for target in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose):
        path, _, anchor = target.partition("#")
        yield (page.parent / path).resolve() if path else page, anchor


def test_every_link_leads_to_a_file_and_a_heading():
    broken = [
        f"{page.name}: {target.name}#{anchor}"
        for page in PAGES
        for target, anchor in links_of(page)
        if not target.exists() or (anchor and anchor not in anchors_of(target))
    ]
    assert broken == []


def test_the_readme_leads_to_every_page():
    readme = ROOT / "README.md"
    assert PAGES.keys() - {readme, *(target for target, _ in links_of(readme))} == set()


def test_every_command_is_in_the_reference_and_every_flag_on_a_page_that_names_it():
    reference = PAGES[ROOT / "docs/cli.md"]
    absent = []
    for name, flags in commands().items():
        words = name.split()
        if len(words) == 2 and not re.search(rf"(?m)^\| [^|]*`{words[1]}\b", reference):
            absent.append(name)
        pages = "".join(text for text in PAGES.values() if " ".join(words[1:]) in text)
        absent += [f"{name} {flag}" for flag in flags if not re.search(rf"{flag}(?![\w-])", pages)]
    assert absent == []


def test_every_command_that_the_manual_types_exists_with_its_flags():
    known, typed, wrong = commands(), 0, []
    for page, text in PAGES.items():
        blocks = re.findall(r"(?ms)^ *```sh\n(.*?)```", text.replace("\\\n", " "))
        code = "\n".join([*blocks, *re.findall(r"`([^`\n]*)`", FENCED.sub("", text))])
        for line in re.findall(r"(?m)(?:^|\./|bin/|api |\| )(revmend [^|#;&\n]*)", code):
            words = line.split()
            name = next(name for n in (3, 2, 1) if (name := " ".join(words[:n])) in known)
            flags = set(re.findall(r"(?<![\w-])--[a-z-]+", line)) - {"--help"}
            typed += 1
            if flags - known[name] or (name == "revmend" and words[1].isalpha()):
                wrong.append(f"{page.name}: {line}")
    assert typed > 100
    assert wrong == []


def test_every_source_file_that_the_manual_names_exists():
    pattern = rf"`((?:{'|'.join(PACKAGES)}|tests|benchmarks|deploy)/[a-z0-9_/.-]*)`"
    guides_that_add_files = ("adding-a-check.md", "adding-a-language.md")
    named = {
        path
        for page, text in PAGES.items()
        if page.name not in guides_that_add_files
        for path in re.findall(pattern, text)
    }
    operators_own = {"deploy/config/ca.pem"}
    assert {path for path in named if not (ROOT / path).exists()} == operators_own


def test_the_report_page_names_every_field():
    _, shapes = msgspec.json.schema_components([Report])
    fields = {field for shape in shapes.values() for field in shape["properties"]}
    assert fields - set(re.findall(r"\w+", PAGES[ROOT / "docs/report.md"])) == set()


@pytest.mark.parametrize("package", PACKAGES)
def test_the_architecture_lists_exactly_each_packages_parts(package):
    row = re.search(rf"(?m)^\| `{package}` \|.*\|(.*)\|$", PAGES[ROOT / "docs/architecture.md"])
    parts = {file.parent.name for file in (ROOT / package).glob("*/__init__.py")}
    assert set(re.findall(r"`(\w+)/`", row[1])) == parts


@pytest.mark.parametrize("group", ["", "bench", "config", "rotate", "token"])
def test_no_commands_summary_is_cut_short_in_the_help(group):
    shown = CliRunner().invoke(app, [*group.split(), "--help"], terminal_width=78).output
    assert "..." not in shown.split("Commands:")[1]
