"""Signing in with a token: sessions, cookies, forms, the rate limit and the headers."""

from datetime import timedelta

import pytest

from service.access.throttle import MOST_FAILURES
from storage.sign_in_attempts import Limit, note_failure
from storage.tokens import revoke_token
from tests.support.access import field, on_both_databases, text_of
from tests.support.rows import race, sql
from tests.support.service import TOKEN

LONG_AGO = "'2001-01-01 00:00:00'"


def ask(client, token):
    return client.get("/reviews", headers={"Authorization": f"Bearer {token}"})


def test_signing_in_returns_to_the_page_that_was_asked_for(service):
    browser = service.browser()
    form = browser.get("/ui/setup?from=link", follow_redirects=True)
    assert "<nav" not in form.text
    answer = browser.sign_in(f" {TOKEN}\r\n", next=field(form, "next"))
    assert answer.headers["Location"] == "/ui/setup?from=link"
    assert browser.is_signed_in


def test_signing_in_leads_to_no_other_site(service):
    browser = service.browser()
    for wanted in (
        "//other.test/ui/a",
        "https://other.test/ui/a",
        "/\\other.test",
        "/ui/../..//other.test",
        "/ui/a\r\nSet-Cookie: a=b",
        "/ui/sign-in/github",
    ):
        browser.cookies.clear()
        assert browser.sign_in(next=wanted).headers["Location"] == "/ui/reviews"
        assert browser.get("/", params={"next": wanted}).headers["Location"] == "/ui/reviews"


def test_the_cookie_is_hidden_from_scripts_and_tied_to_https_where_that_is_used(service):
    plain = service.browser().sign_in().headers["Set-Cookie"]
    assert "HttpOnly" in plain
    assert "SameSite=lax" in plain
    assert "Secure" not in plain
    secure = service.browser(url="https://revmend.test").sign_in().headers["Set-Cookie"]
    proxied = service.browser().get("/", headers={"X-Forwarded-Proto": "https"})
    for cookie in (secure, proxied.headers["Set-Cookie"]):
        assert cookie.startswith("__Host-")
        assert "Secure" in cookie


def test_the_database_holds_neither_token_nor_cookie(service):
    token, browser = service.token("reader"), service.browser()
    browser.sign_in(token)
    stored = str(
        [sql(service.database, f"SELECT * FROM {each}") for each in ("tokens", "sessions")]
    )
    assert token[-20:] not in stored
    assert browser.cookies["revmend_session"] not in stored


def test_signing_out_ends_the_session_on_the_server(service):
    browser, copy = service.browser(), service.browser()
    browser.sign_in()
    copy.cookies = dict(browser.cookies)
    assert copy.is_signed_in
    assert browser.submit("/ui/sign-out").status_code == 303
    assert not copy.is_signed_in


@pytest.mark.parametrize("ending", ["revoked", "expired"])
@on_both_databases
def test_a_token_that_ends_takes_its_sessions_along(service, ending):
    token, browser = service.token("reader", lifetime=timedelta(hours=1)), service.browser()
    browser.sign_in(token)
    assert browser.is_signed_in
    if ending == "revoked":
        revoke_token(service.database, "reader")
    else:
        sql(service.database, f"UPDATE tokens SET expires_at = {LONG_AGO}")
    service.token("reader")
    assert not browser.is_signed_in
    assert browser.sign_in(token).status_code == 401
    assert service.api(token).get("/reviews").status_code == 401


@on_both_databases
def test_a_session_ends_with_its_time_or_a_new_admin_token(service):
    first, second = service.browser(), service.browser()
    first.sign_in()
    sql(service.database, f"UPDATE sessions SET expires_at = {LONG_AGO}")
    assert not first.is_signed_in
    second.sign_in()
    assert sql(service.database, "SELECT count(*) FROM sessions") == [(1,)]
    service.restart(token="another")
    assert not second.is_signed_in


def test_a_form_needs_the_token_of_its_own_session_and_site(service):
    browser, other = service.browser(), service.browser()
    own, foreign = [], []
    for each, tokens in ((browser, own), (other, foreign)):
        tokens.append(field(each.get("/"), "csrf_token"))
    for path in ("/ui/sign-in", "/ui/sign-out"):
        for sent, site in (
            ("", "none"),
            ("é", "none"),
            (foreign[-1], "none"),
            (own[-1], "same-site"),
        ):
            fields = {"csrf_token": sent, "token": TOKEN}
            answer = browser.post(path, data=fields, headers={"Sec-Fetch-Site": site})
            assert (answer.status_code, "another site" in text_of(answer)) == (403, True)
        for each, tokens in ((browser, own), (other, foreign)):
            if not each.is_signed_in:
                each.sign_in()
            tokens.append(field(each.get("/ui/setup"), "csrf_token"))
    assert service.browser().post("/ui/sign-in", data={"token": TOKEN}).status_code == 403


def test_a_stranger_may_send_only_a_small_form(service):
    assert service.browser().sign_in("x" * 10_000).status_code == 413


@on_both_databases
def test_wrong_tokens_shut_out_one_address_for_a_while_and_no_holder_of_a_long_token(service):
    guesser = service.browser("2001:db8::1")
    for number in range(MOST_FAILURES // 2):
        assert guesser.sign_in(f"guess {number}").status_code == 401
        assert ask(guesser, f"guess {number}").status_code == 401
    neighbour, colleague = service.browser("2001:db8::2"), service.token("colleague")
    for token in (TOKEN, "another guess"):
        for refusal in (neighbour.sign_in(token), ask(neighbour, token)):
            assert refusal.status_code == 429
            assert 0 < int(refusal.headers["Retry-After"]) <= 300
    assert ask(neighbour, colleague).status_code == 200
    assert neighbour.sign_in(colleague).status_code == 303
    assert service.browser("2001:db8:1::1").sign_in().status_code == 303
    sql(service.database, f"UPDATE sign_in_attempts SET created_at = {LONG_AGO}")
    assert guesser.sign_in().status_code == 303
    assert ask(guesser, "a slip").status_code == 401
    assert sql(service.database, "SELECT count(*) FROM sign_in_attempts") == [(1,)]


def test_a_client_that_keeps_sending_a_revoked_token_is_slowed_and_locks_nobody_out(service):
    client, revoked = service.browser(), service.token("ci")
    revoke_token(service.database, "ci")
    answers = [ask(client, revoked).status_code for _ in range(MOST_FAILURES + 1)]
    assert answers == [401] * MOST_FAILURES + [429]
    assert {ask(client, token).status_code for token in (TOKEN, service.token("ci"))} == {200}


@on_both_databases
def test_attempts_made_at_once_all_count(service):
    waits = race(lambda: note_failure(service.database, "one", Limit(3, timedelta(minutes=1))))
    assert waits.count(None) == 3


def test_every_answer_has_the_strict_headers_and_no_page_needs_less(service):
    browser = service.browser()
    answers = [browser.get(path) for path in ("/", "/docs", "/reviews", "/ui/none", "/ui/setup")]
    browser.sign_in()
    for answer in (*answers, browser.get("/ui/setup")):
        policy = answer.headers["Content-Security-Policy"]
        assert policy.startswith("default-src 'none'")
        assert "frame-ancestors 'none'" in policy
        assert "unsafe" not in policy
        assert answer.headers["X-Content-Type-Options"] == "nosniff"
        assert answer.headers["Cache-Control"] == "no-store"
        assert not any(inline in answer.text for inline in ("<style", " style=", "<script>"))
    assert "no such page" in text_of(answers[3])
