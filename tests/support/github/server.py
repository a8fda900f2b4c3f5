"""A GitHub Enterprise Server on loopback, with its REST API and real git over HTTP.

    with LoopbackGitHub(tmp_path / "github") as github:
        pull = github.repository("acme/shop", {"app.py": "old"}).open_pull({"app.py": "new"})
        github.fail("POST", "/reviews", 502, stored=True)
        body, headers = pull.delivery("opened")
        ...  # Run revmend with github.settings() or github.environment().
        assert pull.reviews and pull.review_comments and pull.summary

Leaving the block fails the test if a request or a reply broke GitHub's OpenAPI description.
"""

import base64
import itertools
import json
import re
import threading
import traceback
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from tests.support.git_http import answer_git_request, read_request_body
from tests.support.github import check_runs, graphql, oauth  # noqa: F401 - they add their routes
from tests.support.github.accounts import APP_ID, WEBHOOK_SECRET, Accounts, app_private_key
from tests.support.github.deliveries import Webhook
from tests.support.github.exchange import Refusal, Reply, Request
from tests.support.github.hosted import HostedRepository
from tests.support.github.openapi import load_description
from tests.support.github.routes import Call, find_route
from workers.github.settings import GitHubSettings

_API = "/api/v3"


@dataclass
class _Fault:
    method: str
    ending: str
    times: int
    answer: object
    """Given a function that serves the request as usual, returns a reply, or None to hang up."""


class LoopbackGitHub:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.accounts = Accounts()
        self.description = load_description()
        self.repositories = []
        self.requests = []
        self.violations = []
        self.largest_page = 100
        self.refused_texts = []
        """A review fails with 422 if one of its comments holds one of these."""
        # Real ids no longer fit 32 bits.
        self.ids = itertools.count(2**32)
        self.site = None
        """Its pages for a browser, once a test has made an `oauth.Site`."""
        self.webhook = Webhook(self.ids)
        self.meddle = lambda handler, serve: serve()
        """Gets every HTTP request, git's too, and a function that serves it as usual."""
        self._faults = []
        self._lock = threading.RLock()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.github = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        self.api_url = self.url + _API

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self._server.shutdown()
        self._server.server_close()
        assert not self.violations, "\n".join(self.violations)

    def settings(self):
        """For the App, which is installed on every repository."""
        return GitHubSettings(
            url=self.url,
            app_id=APP_ID,
            private_key=app_private_key(),
            webhook_secret=WEBHOOK_SECRET,
        )

    def environment(self):
        return {
            "REVMEND_GITHUB_URL": self.url,
            "REVMEND_GITHUB_APP_ID": APP_ID,
            "REVMEND_GITHUB_PRIVATE_KEY": app_private_key(),
            "REVMEND_GITHUB_WEBHOOK_SECRET": WEBHOOK_SECRET,
        }

    def repository(self, full_name="acme/shop", files=None, *, private=True):
        """A new repository, with `files` on its branch main."""
        self.repositories.append(HostedRepository(self, full_name, files, private))
        return self.repositories[-1]

    def find(self, full_name):
        matches = (
            item for item in self.repositories if item.full_name.lower() == full_name.lower()
        )
        return next(matches, None)

    def received(self, method, ending=""):
        """The API requests so far whose path ends like this."""
        return [r for r in self.requests if r.method == method and r.path.endswith(ending)]

    def fail(
        self, method, ending, status, *, stored=False, times=1, message="Failed", headers=None
    ):
        """Answers the next requests whose path ends like this with `status`; None hangs up.

        With `stored`, each is carried out first.
        """

        def answer(serve):
            if stored:
                serve()
            return Reply(status, {"message": message}, headers or {}) if status else None

        self._faults.append(_Fault(method, ending, times, answer))

    def limit_rate(self, method, ending, seconds=1, *, times=1):
        """A secondary rate limit."""
        message = "You have exceeded a secondary rate limit"
        headers = {"Retry-After": str(seconds)}
        self.fail(method, ending, 403, times=times, message=message, headers=headers)

    def after(self, method, ending, action):
        """Calls `action` once such a request is carried out, and before it is answered."""

        def answer(serve):
            reply = serve()
            action()
            return reply

        self._faults.append(_Fault(method, ending, 1, answer))

    def answer(self, request):
        with self._lock:
            self.requests.append(request)
            for fault in self._faults:
                if (
                    fault.times
                    and fault.method == request.method
                    and request.path.endswith(fault.ending)
                ):
                    fault.times -= 1
                    return fault.answer(lambda: self._serve(request))
            return self._serve(request)

    def _serve(self, request):
        if redirect := self._redirect(request):
            return redirect
        for repository in self.repositories:
            by_id = rf"^/repositories/{repository.id}\b"
            request.path = re.sub(by_id, f"/repos/{repository.full_name}", request.path)
        found = find_route(request.method, request.path)
        if found is None:
            self._violated(request, ["no such route"])
            return Refusal(404, "Not Found").reply
        route, handler, values = found
        if self.description:
            self._violated(request, self.description.request_problems(route, request))
        try:
            reply = handler(Call(self, request, values))
        except Refusal as refusal:
            reply = refusal.reply
        if self.description:
            self._violated(request, self.description.complete(route, request.method, reply))
        return reply

    def _redirect(self, request):
        match = re.fullmatch(r"/repos/([^/]+/[^/]+)(.*)", request.path)
        # Once another repository takes a name, it leads to the former one no more.
        if match is None or self.find(match[1]):
            return None
        for repository in self.repositories:
            if match[1].lower() in repository.former_names:
                location = f"{self.api_url}/repositories/{repository.id}{match[2]}"
                status = 301 if request.method == "GET" else 307
                return Reply(status, {"message": "Moved Permanently"}, {"Location": location})
        return None

    def _violated(self, request, problems):
        self.violations += [f"{request.method} {request.path}: {problem}" for problem in problems]


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        github = self.server.github
        try:
            github.meddle(self, lambda: self._serve(github))
        except ConnectionError:
            pass
        except Exception:
            # Unrecorded, a bug in this server would pass for an outage.
            github.violations.append(traceback.format_exc())
            raise

    def do_POST(self):
        self.do_GET()

    def do_PATCH(self):
        self.do_GET()

    def do_PUT(self):
        self.do_GET()

    def do_DELETE(self):
        self.do_GET()

    def log_message(self, *arguments):
        pass

    def _serve(self, github):
        if self.path.startswith(f"{_API}/") or self.path == graphql.PATH:
            self._send(github.answer(self._api_request()))
        elif github.site and not re.search("/info/refs|/git-upload-pack", self.path):
            self._serve_page(github)
        else:
            self._serve_git(github)

    def _api_request(self, read=json.loads):
        target = urlsplit(self.path)
        content = read_request_body(self)
        return Request(
            method=self.command,
            path=target.path.removeprefix(_API),
            query=dict(parse_qsl(target.query)),
            headers={name.lower(): value for name, value in self.headers.items()},
            body=read(content) if content else None,
        )

    def _serve_page(self, github):
        request = self._api_request(lambda content: dict(parse_qsl(content.decode())))
        reply = github.site.answer(request) or Reply(404)
        if isinstance(reply.body, str):
            self._write(reply.status, {"Content-Type": "text/html"}, reply.body.encode())
        else:
            self._send(reply)

    def _serve_git(self, github):
        content = read_request_body(self)
        match = re.fullmatch(r"/([^/]+/[^/]+?)(?:\.git)?(/info/refs.*|/git-upload-pack)", self.path)
        repository = github.find(match[1]) if match else None
        credentials = base64.b64decode(self.headers.get("Authorization", "").partition(" ")[2])
        token = credentials.decode().partition(":")[2] or None
        try:
            if repository is None:
                raise Refusal(404, "Repository not found")
            github.accounts.admit(token, repository, "contents", "read")
        except Refusal as refusal:
            status = refusal.reply.status if token else 401
            self._send(Reply(status, headers={"WWW-Authenticate": 'Basic realm="GitHub"'}))
            return
        git_dir = repository.work.path / ".git"
        reply = answer_git_request(git_dir, self.command, match[2], self.headers, content)
        self._write(reply.status, reply.headers, reply.body)

    def _send(self, reply):
        if reply is None:
            return
        content = b"" if reply.body is None else json.dumps(reply.body).encode()
        self._write(reply.status, {"Content-Type": "application/json", **reply.headers}, content)

    def _write(self, status, headers, content):
        self.send_response(status)
        for name, value in {**headers, "Content-Length": str(len(content))}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)
