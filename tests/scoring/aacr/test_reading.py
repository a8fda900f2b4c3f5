import json

import pytest

from retrieval.errors import BadInput
from scoring.aacr.reading import read_records
from scoring.aacr.subset import choose
from tests.support.bench import comment, dataset, record, save

RECORDS = [*dataset(), record(4, comment("Le café est vide.\nVraiment.", path="é/a.py"))]
TEXT = json.dumps(RECORDS, indent=2, ensure_ascii=False)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "dataset.json"


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.encode("utf-16-le"),
        TEXT.encode("latin-1"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\\n", "\\r\\n").encode(),
        TEXT.replace("é", "e\u0301").encode(),
        TEXT.replace("é/", "./é\\\\").encode(),
        TEXT.replace('"right"', '"RIGHT"').replace(": 10,", ': "10",').encode(),
        "\n".join(map(json.dumps, RECORDS)).encode(),
        json.dumps({"version": 1, "data": RECORDS}).encode(),
    ],
    ids=range(11),
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(file, content):
    clean = read_records(save(file, RECORDS), "references")
    file.write_bytes(content)
    assert read_records(file, "references") == clean


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("note", ""),
        ("note", 5),
        ("path", None),
        ("from_line", "ten"),
        ("from_line", True),
        ("to_line", -1),
        ("to_line", 1.5),
        ("side", "up"),
        ("confidence", 80),
        ("confidence", "high"),
        ("placement", "top"),
    ],
)
def test_a_malformed_comment_is_named_with_its_record_and_field(file, field, value):
    broken = record(2, comment("Fine."), {**comment("Broken."), field: value})
    with pytest.raises(BadInput, match=rf"record 2 \(.*/pull/2\), comment 2: `{field}` is"):
        read_records(save(file, [record(1), broken]), "references")


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        (3, "record 1 is 3"),
        ({"comments": []}, "record 1: `githubPrUrl` is missing"),
        ({"githubPrUrl": "x"}, "`comments` is missing"),
        ({"githubPrUrl": "x", "comments": []}, '`githubPrUrl` is "x"'),
        (record(1, repository="../.."), "`githubPrUrl` is"),
        (record(1), "`source_commit` is missing"),
        (record(1, source_commit="a" * 40, target_commit="--all"), '`target_commit` is "--all"'),
    ],
)
def test_a_malformed_record_is_named_with_its_field(file, entry, message):
    with pytest.raises(BadInput, match=message):
        read_records(save(file, [entry]), "replay")


@pytest.mark.parametrize(
    ("text", "message"), [("", "is empty"), ("[]", "no records"), ('[\n{"a": }]', "line 2")]
)
def test_a_file_without_records_is_refused(file, text, message):
    file.write_text(text)
    with pytest.raises(BadInput, match=message):
        read_records(file, "references")


def test_records_of_one_pull_request_are_joined_however_its_address_is_spelled(file):
    again = {"githubPrUrl": "https://github.com/ACME/shop/pull/1/files", "comments": [comment("b")]}
    (joined,) = read_records(save(file, [record(1, comment("a")), again]), "comments")
    assert [one.note for one in joined.comments] == ["a", "b"]


def test_a_subset_is_chosen_by_name_address_repository_language_or_file(file, tmp_path):
    records = read_records(save(file, dataset()), "references")
    (tmp_path / "names").write_text("acme/shop#3\r\n\r\n", encoding="utf-16")

    def numbers(*only):
        return [int(one.url[-1]) for one in choose(records, only)]

    assert numbers("go, https://github.com/acme/shop/pull/1") == [1, 2]
    assert numbers(f"@{tmp_path / 'names'}", "Go") == [2, 3]
    assert numbers("Acme/Shop") == [1, 2, 3]
    with pytest.raises(BadInput, match="'acme/shop#9'"):
        numbers("go,acme/shop#9")
