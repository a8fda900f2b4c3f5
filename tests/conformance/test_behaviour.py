"""A form does what its program does."""

import msgspec
import pytest

from retrieval.parsing.span import Span
from tests.conformance.cases import BEHAVIOURS, FLOWS
from tests.conformance.interpreter import trace_of
from tests.conformance.languages import LANGUAGES, PROGRAMS
from tests.conformance.structure import check_structure
from tests.conformance.traces import expected_traces

EVERY_LANGUAGE = pytest.mark.parametrize("language", LANGUAGES.values(), ids=LANGUAGES)


@pytest.mark.parametrize(
    ("language", "program", "trace"),
    [
        pytest.param(language, program, trace, id=str(program.relative_to(PROGRAMS)))
        for language in LANGUAGES.values()
        for program, trace in expected_traces(language)
    ],
)
def test_the_form_gives_the_programs_trace(language, program, trace):
    assert trace
    form = language.lower(program.read_bytes())
    assert trace_of(form, language.maps_iterate_over_keys) == trace


@EVERY_LANGUAGE
def test_each_case_has_a_program_or_a_reason(language):
    cases = {f"behaviour/{name}" for name in BEHAVIOURS} | {f"flows/{name}" for name in FLOWS}
    supplied = {
        f"{kind}/{path.stem}"
        for kind in ("behaviour", "flows")
        for path in (language.folder / kind).iterdir()
    }
    assert supplied == cases - set(language.lacks)
    assert set(language.lacks) <= cases
    assert all(language.lacks.values())


def test_every_language_with_a_lowering_has_programs():
    folders = PROGRAMS.parents[2] / "retrieval" / "languages"
    assert {path.parent.name for path in folders.glob("*/lowering*")} == set(LANGUAGES)


@EVERY_LANGUAGE
def test_forms_are_well_made_and_complete(language):
    for program in language.programs("."):
        source = program.read_bytes()
        form = language.lower(source)
        check_structure(form, source)
        assert not form.limits, program


@EVERY_LANGUAGE
def test_crlf_changes_only_byte_offsets(language):
    for program in language.programs("."):
        source = program.read_bytes()
        windows = language.lower(source.replace(b"\n", b"\r\n"))
        assert without_offsets(windows) == without_offsets(language.lower(source)), program


def without_offsets(value):
    if isinstance(value, Span):
        return value.start_line, value.end_line
    if isinstance(value, msgspec.Struct):
        return type(value), without_offsets(msgspec.structs.astuple(value))
    return tuple(map(without_offsets, value)) if isinstance(value, tuple) else value
