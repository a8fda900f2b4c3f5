import pytest
from hypothesis import given
from hypothesis import strategies as st

from retrieval.index.type_text import read_type


def show(choices):
    return "|".join(
        ".".join(each.parts)
        + (f"<{','.join(map(show, each.arguments))}>" if each.arguments else "")
        for each in choices
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("const a::Store *", "a.Store"),
        ('dict[str, "Store | Row"]', "dict<str,Store|Row>"),
        ("Map<String, List<Store>>", "Map<String,List<Store>>"),
        ("(A | B)[]", "<A|B>"),
        ("map[string][]*Store", "<<Store>>"),
        ("(found *Store, err error)", "Store"),
        ("(a: Store) => Row", ""),
    ],
)
def test_a_type_is_read_in_any_notation(text, expected):
    assert show(read_type(text, frozenset({"const"}))) == expected


@given(st.text("ab<>[](){},|&=- .", max_size=400))
def test_any_text_gives_only_names_that_it_holds(text):
    assert all(part in text for each in read_type(text, frozenset()) for part in each.parts)
