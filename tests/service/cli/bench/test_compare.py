"""`bench compare` on files of comments."""

import re
from html.parser import HTMLParser

import pytest

from retrieval.errors import BadInput
from tests.support.bench import bench, bench_json, dataset, rewritten, save
from tests.support.model_server import Fail, ModelServer

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def entrants(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    references = [{**one, "project_main_language": MARKUP} for one in dataset()]
    save(tmp_path / "dataset.json", references)
    save(tmp_path / "vague.json", rewritten(lambda one: {"note": "Check.", "confidence": 0.3}))
    save(tmp_path / f'"{MARKUP}', rewritten(lambda one: {"confidence": 0.8}))
    return ("compare", "vague.json", f'"{MARKUP}', "--dataset", "dataset.json")


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, data):
        self.text += data


def test_each_entrant_is_set_against_the_first(entrants):
    comparison = bench_json(*entrants)
    assert [run["overall"]["f1"] for run in comparison["runs"]] == [0, 1]
    (contrast,) = comparison["differences"]
    assert contrast["overall"]["f1"] == {"difference": 1, "interval": [1, 1]}
    assert contrast["overall"]["line_f1"]["difference"] == 0
    assert re.search(r"inline +\* \+100.0 \[\+100.0, \+100.0\]", bench(*entrants).stdout)


def test_the_page_has_plots_loads_nothing_and_shows_users_text_as_text(entrants):
    page = Page(bench(*entrants, "--format", "html").stdout)
    assert page.tags.count("figure") == 3
    assert not {"img", "script", "link"} & set(page.tags)
    assert not {"src", "href", "onerror"} & page.attributes
    assert f'"{MARKUP}' in page.text


@pytest.mark.parametrize("format", ["text", "html"])
def test_a_judge_that_fails_everywhere_leaves_its_errors_and_no_figures(entrants, format):
    with ModelServer(Fail(401)) as server:
        done = bench(*entrants, "--judge", "model", "--format", format, **server.environment())
    assert done.exit_code == 3
    assert done.stdout.count("Judge error on") == 3
    assert "100.0" not in done.stdout


def test_one_entrant_is_no_comparison():
    with pytest.raises(BadInput, match="two or more"):
        bench("compare", "a-run")
