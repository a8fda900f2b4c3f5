import base64
import hashlib
import zlib
from dataclasses import replace

import pytest

from analyzers.continuity import Past, Tracked
from analyzers.report import Evidence
from analyzers.sketches import Sketch
from tests.support.github.samples import finding
from workers.publishing.markers import Marker, read_marker, record_in
from workers.publishing.records import Objection, Record, pack, unpack

# As release 0.1.0 wrote it. Pull requests keep such markers, so this text must never be changed.
FIRST_RELEASE = (
    "<!-- revmend:summary record1=eJyNUk1v2zAM/SsGr82CNIkT2P9gt912GIpAlmhbnSx5Et00CPzfR8pNmg0YMF/"
    "Mj0c+8lFX0GEY0FOC+gpHfD40h+oZ6v222leH47Y6zCswNg02JeX+Al1BaQoRalDewwoiqhQ8u189oTdoYObqUSUSbGu"
    "9sb7jHj+uYLDFGBlRt9wWMwdNsXmIfOClVCs2jSKU4pcV+4RdiBemSqinaOnC9DoY5Ei2hsEyqZ+cE8+31qDXnN2sKw6"
    "c8ZYzmHS0I1mZewnx5CdnPUO27LzdKoUX30envFrQ8L2/FAIstoVNxTkG360hz91hHKP1PMGnWpJ4v3GwieZ0ttTfIj6"
    "cHvKjkgz/Im3WoyzHxBrlUBy2Ps/Hgk9ONk6/3BfrX1HnwVasyRtmTWrobddLxGZpInskbpii7ASkZEoOEDN9bp2mcYy"
    "Y0oMqZClzfYuhcTgUij52h1kOP4ZIvJFKf66cbNZuacEkJC3CiB5mlrNHxecG/Z+f9PuJpHtc3lCj0r23w5aW2wdnTot"
    "8/5Iy8lHxLC8Nnqrdbrcp26p4KrXeqUNZsrUvm+q4rwSaBavhDruj7qD5ZZ5/A5QxEPY= -->"
)


def hashes(count, seed):
    return [hashlib.sha256(f"{seed} {n}".encode()).hexdigest()[:8] for n in range(count)]


def record(files=1, lines=3, findings=1):
    sketches = [
        Sketch(
            path=f"part{number}.py",
            old_path=None,
            reviewed=" ".join(f"+{each}" for each in hashes(lines, number)),
            right=" ".join(hashes(lines, number)) if number == 0 else "",
        )
        for number in range(files)
    ]
    tracked = [
        Tracked(finding=finding(2, path="part0.py", fingerprint=name), reported_as=name)
        for name in hashes(findings, "findings")
    ]
    first = tracked[0].reported_as
    return Record(
        past=Past(head="c" * 40, findings=tuple(tracked), sketches=tuple(sketches)),
        comments={first: 2**32},
        dismissals={first: Objection(actor="ann", reason="Intended")},
    )


def test_a_marker_of_the_first_release_is_read():
    assert read_marker(FIRST_RELEASE) == Marker("summary", "")
    assert unpack(record_in(FIRST_RELEASE)) == record()


def test_fields_of_a_later_release_are_passed_over():
    body = "<!-- revmend:finding abc record2=xyz colour=red -->\r\n\r\nText"
    assert (read_marker(body), record_in(body)) == (Marker("finding", "abc"), "")


@pytest.mark.parametrize(
    ("files", "lines", "findings", "kept_files", "kept_findings"),
    [(40, 400, 10, 40, 10), (3000, 2, 10, 1, 10), (1, 50, 3000, 1, 1500)],
)
def test_a_large_record_gives_up_detail_before_findings(
    files, lines, findings, kept_files, kept_findings
):
    packed = pack(record(files, lines, findings), 24_000)
    past = unpack(packed).past
    assert len(packed) <= 24_000
    assert (len(past.sketches), len(past.findings)) == (kept_files, kept_findings)
    assert past.sketches[0].lines("right")[:2] == hashes(2, 0)


def test_a_record_that_somebody_has_edited_to_nonsense_is_ignored():
    whole = record()
    endless = replace(whole.past.findings[0], finding=finding(2, end_line=10**12))
    linking = replace(endless, finding=finding(2, commit=")[a](//example.org"))
    damaged = [
        "",
        "not base64 é",
        pack(whole, 4000)[:60],
        pack(replace(whole, past=replace(whole.past, findings=(endless,))), 4000),
        pack(replace(whole, past=replace(whole.past, findings=(linking,))), 4000),
        pack(replace(whole, comments={"a": 2**63}), 4000),
        base64.b64encode(zlib.compress(b'{"past": 1}')).decode(),
        base64.b64encode(zlib.compress(b" " * 5_000_000 + b"{}")).decode(),
    ]
    assert [unpack(each) for each in damaged] == [None] * len(damaged)


def test_so_is_one_that_would_overflow_a_column_or_a_comment_or_take_hours_to_follow():
    whole = record()
    (tracked,) = whole.past.findings
    long_steps = (Evidence(path="part0.py", start_line=1, end_line=900_000, note=""),) * 2

    def holding(*findings):
        each_tracked = tuple(replace(tracked, finding=each) for each in findings)
        return replace(whole, past=replace(whole.past, findings=each_tracked))

    edited = [
        holding(tracked.finding, tracked.finding),
        holding(replace(tracked.finding, evidence=long_steps)),
        holding(replace(tracked.finding, cwe=2**63)),
        holding(replace(tracked.finding, rule="r" * 3000)),
        replace(whole, dismissals={"a": Objection(actor="a" * 70_000, reason="")}),
    ]
    packed = [pack(each, 4000) for each in edited]
    assert all(packed)
    assert [unpack(each) for each in packed] == [None] * len(edited)
