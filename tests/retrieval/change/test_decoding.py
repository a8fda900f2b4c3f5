import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from retrieval.change.decoding import decode, printable, split_byte_lines, split_lines

TEXT = "name = 'café'\nprint(name)\n"


@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "latin-1"]
)
def test_every_encoding_gives_the_same_text(encoding):
    assert decode(TEXT.encode(encoding)).text == TEXT


@given(st.sampled_from([b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, b"a\0"]), st.binary())
def test_no_byte_is_lost(start, rest):
    source = decode(start + rest)
    assert source.encode(source.text) == start + rest


def test_only_a_line_feed_ends_a_line():
    text = "a\fb\u2028c\rd\r\n\nlast"
    assert decode(text.encode()).lines == ["a\fb\u2028c\rd", "", "last"]
    assert split_byte_lines(text.encode()) == [line.encode() for line in split_lines(text)]
    assert decode(text.encode()).excerpt(2, 3) == "\nlast"


def test_a_comment_full_of_zeros_does_not_disguise_a_file_as_utf16():
    content = b"//" + b"a\0" * 2000 + b"\nrun();\n"
    assert decode(content).lines[1] == "run();"


def test_names_that_are_not_unicode_can_be_shown():
    assert printable("caf\udce9") == "caf\\xe9"
    assert printable("\ud800") == "\\ud800"
