"""Every route, against every kind of caller. A route that `RULES` does not name fails here."""

import re

import pytest
from fastapi.routing import iter_route_contexts

from service.access.guards import checked_form, signed_in
from service.api.app import create_app
from storage.audit import AuditEntry, record_audit_entry
from storage.findings import finding_in_review
from storage.learnings import add_learning
from storage.results import save_report
from storage.verdicts import Verdict, record_verdict
from tests.support.access import on_both_databases
from tests.support.github.samples import finding, report
from tests.support.repository import Repository
from tests.support.rows import running, sql
from tests.support.service import DIFF, TOKEN

OPEN = {
    "GET /",
    "GET /docs",
    "GET /docs/style.css",
    "GET /openapi.json",
    "GET /healthz",
    "GET /metrics",
    "GET /readyz",
    "GET /ui/static/{name}",
    "GET /ui/sign-in/github",
    "GET /ui/sign-in/github/callback",
    "POST /ui/sign-in",
    "POST /webhooks/github",
}
PURGE = "DELETE /repositories/{repository:path}"
# The least role, and what an admin token that is limited to other repositories gets.
RULES = {
    "POST /review": ("submit", 403),
    "GET /reviews": ("read", 200),
    "GET /reviews/{id}": ("read", 404),
    "POST /reviews/{id}/retry": ("submit", 404),
    "PUT /reviews/{id}/findings/{fingerprint}/verdict": ("submit", 404),
    "GET /verdicts": ("read", 200),
    "GET /feedback": ("read", 200),
    "GET /learnings": ("read", 200),
    "DELETE /learnings/{id}": ("admin", 404),
    "GET /audit": ("read", 200),
    "GET /bench/runs": ("read", 403),
    "GET /bench/runs/{name}": ("read", 403),
    PURGE: ("admin", 403),
}
ROLES = ("read", "submit", "admin")
ROUTES = {
    f"{method} {route.path}": route
    for route in iter_route_contexts(create_app(None).routes)
    for method in route.methods - {"HEAD"}
}
PAGES = [name for name in ROUTES if " /ui/" in name and name not in OPEN]
FOUND = finding(1, rule="hidden-rule", title="A hidden flaw")
PULL = {"pull_request": "https://github.com/acme/hidden/pull/2"}


def logged(database, repository):
    """A review with a verdict, a learning and an audit entry."""
    lease = running(database, repository=repository, pull_number=1, title="A hidden title")
    save_report(lease, report(FOUND))
    sql(database, "UPDATE reviews SET status = 'partial'")
    about = finding_in_review(database, lease.review_id, FOUND.fingerprint)
    record_verdict(database, about, Verdict(kind="addressed", source="push"))
    with database.writing() as session:
        add_learning(session, about, "maintainer", "A hidden reason")
    record_audit_entry(database, AuditEntry(action="paused", repository=repository))
    return lease.review_id


def address_of(name, review_id):
    method, template = name.split()
    values = {"fingerprint": FOUND.fingerprint, "repository": "acme/hidden"}
    other = review_id if "/reviews/" in template else "1"
    return method, re.sub(r"\{(\w+)[^}]*\}", lambda part: values.get(part[1], other), template)


def call(client, name, review_id):
    body = PULL if name == "POST /review" else {"kind": "useful"}
    return client.request(*address_of(name, review_id), json=body)


def dependencies_of(dependant):
    return {dependant.call}.union(*map(dependencies_of, dependant.dependencies))


def test_every_route_is_open_or_a_page_or_has_a_rule():
    assert set(ROUTES) == {*OPEN, *PAGES, *RULES}


@pytest.mark.parametrize("name", PAGES)
def test_a_page_needs_a_session_and_a_form_needs_its_csrf_token(name):
    needed = {signed_in} if name.startswith("GET") else {signed_in, checked_form}
    assert needed <= dependencies_of(ROUTES[name].dependant)
    assert not ROUTES[name].dependant.body_params


def test_a_stranger_gets_nothing_but_the_way_to_the_form(service):
    review_id, stranger = logged(service.database, "acme/hidden"), service.browser()
    for name in RULES:
        assert call(stranger, name, review_id).status_code == 401, name
    for name in PAGES:
        response = call(stranger, name, review_id)
        assert response.status_code == 303, name
        assert response.headers["Location"].partition("?")[0] == "/"
        assert "acme" not in response.text


def test_a_session_opens_no_api_route_and_a_token_no_page(service):
    browser = service.browser()
    browser.sign_in()
    assert {call(browser, name, "x").status_code for name in RULES} == {401}
    assert service.api(TOKEN).get("/ui/setup").url.path == "/"


@pytest.mark.parametrize("role", ROLES)
def test_each_route_asks_for_its_role(service, role):
    review_id = logged(service.database, "acme/hidden")
    api = service.api(service.token("caller", role))
    for name, (least, _) in RULES.items():
        status = call(api, name, review_id).status_code
        if ROLES.index(role) < ROLES.index(least):
            assert status == 403, name
        else:
            assert status < 300 or (name, status) == ("GET /bench/runs/{name}", 404), name


@pytest.mark.parametrize("limit", ["acme/shop", "acme-2/*", "acm_/*", "acme/hid"])
@on_both_databases
def test_a_limited_token_finds_no_trace_of_another_repository(service, limit):
    review_id = logged(service.database, "acme/hidden")
    token = service.token("outsider", "admin", [limit])
    for name, (_, expected) in RULES.items():
        response = call(service.api(token), name, review_id)
        assert response.status_code == expected, name
        assert not re.search(f"hidden|{review_id}", response.text), name
        if expected == 404:
            assert response.text == call(service.api(token), name, "unknown").text
    assert sql(service.database, "SELECT count(*) FROM learnings") == [(1,)]
    assert sql(service.database, "SELECT count(*) FROM verdicts") == [(1,)]


def test_no_page_shows_or_changes_another_repository(service):
    review_id = logged(service.database, "acme/hidden")
    browser = service.browser()
    browser.sign_in(service.token("outsider", "admin", ["acme/shop"]))
    for name in sorted(set(PAGES) - {"POST /ui/sign-out"}):
        method, path = address_of(name, review_id)
        response = (
            browser.get(path) if method == "GET" else browser.submit(path, kind="useful", **PULL)
        )
        assert response.status_code < 500, name
        assert not re.search("A hidden|hidden-rule", response.text), name
        assert method != "GET" or "acme/hidden" not in response.text, name
        assert review_id not in path or response.status_code == 404, name
    for table in ("reviews", "learnings", "verdicts"):
        assert sql(service.database, f"SELECT count(*) FROM {table}") == [(1,)]


@pytest.mark.parametrize("limit", ["acme/hidden", "acme/*"])
@on_both_databases
def test_a_limited_token_has_its_role_inside_the_limit(service, limit):
    review_id = logged(service.database, "acme/hidden")
    api = service.api(service.token("insider", "admin", [limit]))
    for path in ("/reviews", "/verdicts", "/learnings", "/audit", "/feedback"):
        assert "hidden" in api.get(path).text
    for name in [name for name in RULES if name != PURGE]:
        assert call(api, name, review_id).is_success != bool(re.search("bench", name)), name
    assert api.get("/audit").json()["entries"][0]["actor"] == "token:insider"
    assert api.get("/verdicts").json()["verdicts"][0]["actor"] == "token:insider"
    assert call(api, PURGE, review_id).is_success


def test_an_unseen_review_is_no_place_to_page_from(service):
    review_id = logged(service.database, "acme/hidden")
    api = service.api(service.token("outsider", "read", ["acme/shop"]))
    seen, unknown = (api.get("/reviews", params={"before": each}) for each in (review_id, "none"))
    assert (seen.status_code, seen.text) == (422, unknown.text)


def test_only_the_operator_reads_of_tokens_in_the_audit_log(service):
    callers = {"all": ("admin", None), "some": ("admin", ["a/b"]), "reader": ("read", None)}
    tokens = [service.token(name, *rights) for name, rights in callers.items()]
    assert [len(service.api(each).get("/audit").json()["entries"]) for each in tokens] == [3, 0, 0]


def test_each_token_has_its_own_idempotency_keys(service):
    first, second = (service.api(service.token(name, "submit")) for name in ("first", "second"))
    replies = [
        api.post("/review", json=body, headers={"Idempotency-Key": "k"}).json()
        for api, body in ((first, PULL), (second, {"diff": DIFF}), (first, PULL))
    ]
    assert replies[0]["id"] == replies[2]["id"] != replies[1]["id"]


def test_a_limit_holds_however_the_repository_is_spelled(service, tmp_path):
    mine, other = Repository(tmp_path / "mine"), Repository(tmp_path / "other")
    for repository in (mine, other):
        repository.commit({"a.txt": "a"})
    (mine.path / "link").symlink_to(other.path)
    (tmp_path / "alias").symlink_to(mine.path)
    api = service.api(service.token("ci", "submit", ["acme/*", str(mine.path)]))

    def status(repository):
        body = {"repository": str(repository), "base": "HEAD", "head": "HEAD"}
        return api.post("/review", json=body).status_code

    assert {status(mine.path), status(f"file://{mine.path}/"), status(tmp_path / "alias")} == {202}
    outside = [other.path, mine.path / "link", f"{mine.path}/../other", tmp_path / "absent"]
    outside += [
        "https://github.com/acme/../other/x",
        "https://github.com/acme/%2e%2e",
        "file:///%00",
    ]
    assert {status(each) for each in outside} == {403}
    assert "bare diff" in api.post("/review", json={"diff": DIFF}).json()["detail"]
