"""No address, cookie, form or pasted diff crashes a page."""

import pytest

from tests.support.access import Browser, issue, text_of
from tests.support.dashboard import (
    OPERATOR_PAGES,
    PRIVATE,
    RUN_PAGE,
    TEAM_PAGES,
    filled_service,
)
from tests.support.service import Api
from tests.support.waiting import wait_for

ODD = ("%00", "%ED%A0%80%FF", "9" * 5000, "%0D%0A%5B%23%3F")
PARAMETERS = ("repository", "model", "name", "before", "after", "next", "fingerprint", "state")


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with filled_service(tmp_path_factory.mktemp("service")) as filled:
        yield filled


@pytest.fixture
def browser(service):
    with Browser(service.url) as browser:
        browser.sign_in()
        yield browser


@pytest.mark.parametrize("odd", ODD, ids=lambda odd: odd[:12])
def test_an_odd_address_crashes_nothing(service, browser, odd):
    pages = ["/", *TEAM_PAGES, *OPERATOR_PAGES, RUN_PAGE.partition("?")[0]]
    queries = [
        "&".join(f"{name}={odd}" for name in names) for names in (PARAMETERS[:3], PARAMETERS)
    ]
    addresses = [f"{page}?{query}" for page in pages for query in queries]
    addresses += [f"/ui/reviews/{odd}", f"/ui/{odd}", f"{service.address}/files/{odd}"]
    addresses += [f"/ui/sign-in/github/callback?{queries[1]}"]
    assert [each[:60] for each in addresses if browser.get(each).status_code >= 500] == []
    routes = [f"/{name}?{query}" for name in ("reviews", "audit") for query in queries]
    routes += [f"/reviews/{odd}", f"/bench/runs/{odd}", f"/feedback?{queries[0]}"]
    assert [each[:60] for each in routes if service.api.get(each).status_code >= 500] == []


@pytest.mark.parametrize("value", [b'"\\012\\000"', b"\xff\xe9", b"a.%00%ff", b"x" * 5000])
def test_a_mangled_cookie_leads_to_the_sign_in_form(service, value):
    names = (b"revmend_session", b"revmend_sign_in", b"revmend_github")
    cookies = {"Cookie": b"; ".join(name + b"=" + value for name in names)}
    with Browser(service.url) as stranger:
        assert stranger.get("/ui/sign-in/github/callback", headers=cookies).status_code == 403
        form = stranger.get("/", headers=cookies)
    assert form.status_code == 200
    assert "\\" not in form.headers["set-cookie"]


def test_a_very_long_place_is_not_put_into_a_header(service, browser):
    fingerprint = service.review["report"]["findings"][0]["fingerprint"]
    fields = {"kind": "useful", "fingerprint": fingerprint, "place": "#finding-" + "9" * 9000}
    answer = browser.submit(f"{service.address}/verdict", **fields)
    assert answer.headers["Location"] == service.address


@pytest.mark.parametrize(
    "diff",
    [
        "--- a/a.txt\n+++ b/a.txt\n@@ -0,0 +0,1 @@\n+new\n",
        "--- a/a.txt\n+++ b/a.txt\n@@ -0,1 +0,0 @@\n-old\n",
        f"--- a/a.txt\n+++ b/a.txt\n@@ -{10**20} +{10**20} @@\n-old\n+new\n",
        f"--- /dev/null\n+++ b/{'long/' * 700}a.txt\n@@ -0,0 +1 @@\n+new\n",
        '--- /dev/null\n+++ "b/\\377\\n.txt"\n@@ -0,0 +1 @@\n+new\n',
    ],
    ids=["added at 0", "removed at 0", "huge number", "long path", "odd path"],
)
def test_an_odd_diff_is_refused_or_gets_pages(browser, diff):
    answer = browser.submit("/ui/reviews/new", diff=diff, title="A \0 title")
    assert answer.status_code in (303, 422)
    if address := answer.headers.get("Location"):
        wait_for(lambda: "data-refresh" not in browser.get(address).text, "the review to end")
        pages = [browser.get(address + ending) for ending in ("", "/files", "/sarif")]
        assert [page.status_code for page in pages] == [200] * 3
        assert "internal error" not in text_of(pages[0])


def test_a_benchmarks_review_is_hidden_from_a_limited_token_in_the_api_too(service):
    token = issue(service.data_dir, "limited", "submit", ["acme/open", PRIVATE])
    address = f"/reviews/{service.bench_id}"
    with Api(service.url, token) as api:
        assert [api.get(address).status_code, api.post(f"{address}/retry").status_code] == [404] * 2
    assert service.api.get(address).status_code == 200
