"""The routes of the loopback GitHub's API, and what they refuse."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime

from tests.support.github.accounts import APP_ID, APP_SLUG, INSTALLATION_ID
from tests.support.github.diffs import comment_problem
from tests.support.github.exchange import Refusal, Reply

LONGEST_BODY = 65_536
_PULL = "/repos/{owner}/{repo}/pulls/{pull_number}"
_ISSUE_COMMENTS = "/repos/{owner}/{repo}/issues/{issue_number}/comments"
_STATES = {"COMMENT": "COMMENTED", "APPROVE": "APPROVED", "REQUEST_CHANGES": "CHANGES_REQUESTED"}
_ROUTES = []


def route(method, template):
    def register(handler):
        with_refs = template.replace("{ref}", "(?P<ref>.+)")
        pattern = re.compile(re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]+)", with_refs))
        _ROUTES.append((method, template, pattern, handler))
        return handler

    return register


def find_route(method, path):
    """The template, its handler and the values in the path; or None."""
    for route_method, template, pattern, handler in _ROUTES:
        if route_method == method and (match := pattern.fullmatch(path)):
            return template, handler, match.groupdict()
    return None


@dataclass
class Call:
    github: object
    request: object
    values: dict
    login: str | None = None

    @property
    def token(self):
        return self.request.headers.get("authorization", "").partition(" ")[2] or None

    @property
    def body(self):
        return self.request.body or {}

    def repository(self):
        return _found(self.github.find(f"{self.values['owner']}/{self.values['repo']}"))

    def admitted_repository(self, permission="pull_requests"):
        repository = self.repository()
        level = "read" if self.request.method == "GET" else "write"
        self.login = self.github.accounts.admit(self.token, repository, permission, level)
        return repository

    def pull(self):
        number = self.values.get("pull_number") or self.values["issue_number"]
        return _found(self.admitted_repository().pulls.get(int(number)))

    def page(self, items):
        asked = int(self.request.query.get("per_page", 30))
        size = min(asked, self.github.largest_page)
        number = int(self.request.query.get("page", 1))
        reply = Reply(200, items[(number - 1) * size : number * size])
        if number * size < len(items):
            rest = self.request.path.split("/", 4)[4]
            url = f"{self.github.api_url}/repositories/{self.repository().id}/{rest}"
            reply.headers["Link"] = f'<{url}?per_page={asked}&page={number + 1}>; rel="next"'
        return reply


@route("GET", "/app")
def get_app(call):
    call.github.accounts.check_app(call.token)
    site = call.github.site
    events = site.manifest["default_events"] if site and site.manifest else ["pull_request"]
    return Reply(200, {"id": int(APP_ID), "slug": APP_SLUG, "events": events})


@route("GET", "/user")
def get_user(call):
    login = call.github.accounts.holder(call.token).login
    if login.endswith("[bot]"):
        raise Refusal(403, "Resource not accessible by integration")
    return Reply(200, {"login": login})


@route("GET", "/repos/{owner}/{repo}")
def get_repository(call):
    return Reply(200, call.admitted_repository("metadata").as_json())


@route("GET", "/repos/{owner}/{repo}/installation")
def get_installation(call):
    call.github.accounts.check_app(call.token)
    repository = call.repository()
    if not repository.installed:
        raise Refusal(404, "Not Found")
    account = repository.as_json()["owner"]
    return Reply(200, {"id": INSTALLATION_ID, "app_slug": APP_SLUG, "account": account})


@route("POST", "/app/installations/{installation_id}/access_tokens")
def create_token(call):
    call.github.accounts.check_app(call.token)
    if int(call.values["installation_id"]) != INSTALLATION_ID:
        raise Refusal(404, "Not Found")
    installed = [item for item in call.github.repositories if item.installed]
    by_name = {item.as_json()["name"].lower(): item for item in installed}
    by_id = {item.id: item for item in installed}
    named = [by_name.get(name.lower()) for name in call.body.get("repositories", [])]
    named += [by_id.get(number) for number in call.body.get("repository_ids", [])]
    if None in named:
        raise Refusal(422, "There is at least one repository that does not exist")
    token = call.github.accounts.installation_token(named or installed)
    expires_at = datetime.fromtimestamp(token.expires_at, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    granted = {"token": token.text, "expires_at": expires_at, "permissions": token.permissions}
    return Reply(201, granted)


# Before the next route, whose template fits this path too.
@route("GET", "/repos/{owner}/{repo}/pulls/comments")
def list_repository_review_comments(call):
    pulls = call.admitted_repository().pulls.values()
    comments = [comment for pull in pulls for comment in pull.review_comments]
    newest_first = "sort" in call.request.query and call.request.query.get("direction") == "desc"
    return call.page(sorted(comments, key=lambda comment: comment["id"], reverse=newest_first))


@route("GET", _PULL)
def get_pull(call):
    pull = call.pull()
    return Reply(200, pull.stale or pull.as_json())


@route("GET", f"{_PULL}/files")
def list_files(call):
    return call.page(call.pull().files())


@route("GET", f"{_PULL}/reviews")
def list_reviews(call):
    reviews = call.pull().reviews
    return call.page(
        [item for item in reviews if item["state"] != "PENDING" or _is_own(call, item)]
    )


@route("POST", f"{_PULL}/reviews")
def create_review(call):
    pull = call.pull()
    problem = _review_problem(call, pull)
    if problem:
        raise Refusal(422, "Unprocessable Entity", problem)
    review = pull.review(
        call.body.get("body", ""),
        call.body.get("comments", []),
        call.login,
        _STATES.get(call.body.get("event"), "PENDING"),
        call.body.get("commit_id"),
    )
    return Reply(200, review)


@route("DELETE", _PULL + "/reviews/{review_id}")
def delete_review(call):
    pull = call.pull()
    review = _with_id(pull.reviews, call.values["review_id"])
    if review["state"] != "PENDING" or not _is_own(call, review):
        raise Refusal(422, "Unprocessable Entity", "Can not delete a non-pending review")
    pull.reviews.remove(review)
    pull.review_comments = [
        item for item in pull.review_comments if item["pull_request_review_id"] != review["id"]
    ]
    return Reply(200, review)


@route("GET", f"{_PULL}/comments")
def list_review_comments(call):
    pull = call.pull()
    pending = {review["id"] for review in pull.reviews if review["state"] == "PENDING"}
    return call.page(
        [
            _without_null_line(item)
            for item in pull.review_comments
            if item["pull_request_review_id"] not in pending
        ]
    )


@route("GET", _ISSUE_COMMENTS)
def list_comments(call):
    return call.page(call.pull().comments)


@route("POST", _ISSUE_COMMENTS)
def create_comment(call):
    pull = call.pull()
    return Reply(201, pull.comment(_comment_body(call), call.login))


@route("PATCH", "/repos/{owner}/{repo}/issues/comments/{comment_id}")
def edit_comment(call):
    pulls = call.admitted_repository().pulls.values()
    comments = [comment for pull in pulls for comment in pull.comments]
    comment = _with_id(comments, call.values["comment_id"])
    comment["body"] = _comment_body(call)
    return Reply(200, comment)


@route("PATCH", "/repos/{owner}/{repo}/pulls/comments/{comment_id}")
def edit_review_comment(call):
    pulls = call.admitted_repository().pulls.values()
    comments = [comment for pull in pulls for comment in pull.review_comments]
    comment = _with_id(comments, call.values["comment_id"])
    comment["body"] = _comment_body(call)
    return Reply(200, _without_null_line(comment))


def _without_null_line(comment):
    """The description has no null for the line of an outdated comment."""
    return {name: value for name, value in comment.items() if (name, value) != ("line", None)}


def _review_problem(call, pull):
    if any(review["state"] == "PENDING" and _is_own(call, review) for review in pull.reviews):
        return "User can only have one pending review per pull request"
    body, comments = call.body.get("body", ""), call.body.get("comments", [])
    needs_body = call.body.get("event") in ("COMMENT", "REQUEST_CHANGES")
    comment_bodies = [comment.get("body", "") for comment in comments]
    if (needs_body and not body.strip()) or not all(text.strip() for text in comment_bodies):
        return "Body can't be blank"
    if any(len(text) > LONGEST_BODY for text in [body, *comment_bodies]):
        return "Body is too long (maximum is 65536 characters)"
    commit = call.body.get("commit_id", pull.head)
    if commit != pull.head and commit not in pull.repository.git("rev-list", pull.head).split():
        return "The commitOID is not part of the pull request"
    if any(text in body for text in call.github.refused_texts for body in comment_bodies):
        return "Line could not be resolved"
    files = pull.files(commit)
    return next(filter(None, (comment_problem(comment, files) for comment in comments)), None)


def _comment_body(call):
    body = call.body.get("body", "")
    if not body.strip() or len(body) > LONGEST_BODY:
        error = {"resource": "IssueComment", "field": "body", "code": "unprocessable"}
        raise Refusal(422, "Validation Failed", error)
    return body


def _is_own(call, post):
    return post["user"]["login"] == call.login


def _with_id(posts, number):
    return _found(next((post for post in posts if post["id"] == int(number)), None))


def _found(thing):
    if thing is None:
        raise Refusal(404, "Not Found")
    return thing
