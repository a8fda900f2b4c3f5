"""Repositories and pull requests on the loopback GitHub, and what people do to them."""

import hashlib
import hmac
import json
import uuid
from typing import NamedTuple
from urllib.parse import urlencode

from tests.support.github.accounts import BOT_LOGIN, INSTALLATION_ID, WEBHOOK_SECRET
from tests.support.github.diffs import followed, listed_files, with_suggestion
from tests.support.repository import Repository
from workers.github.address import PullAddress

_REPLY = "<!-- revmend:reply "


class Delivery(NamedTuple):
    body: bytes
    headers: dict


def signed_delivery(event, payload, *, form=False, secret=WEBHOOK_SECRET):
    text = json.dumps(payload)
    body = (urlencode({"payload": text}) if form else text).encode()
    digest = hmac.new(secret.encode(), body, hashlib.sha256).hexdigest()
    headers = {
        "Content-Type": "application/x-www-form-urlencoded" if form else "application/json",
        "X-GitHub-Event": event,
        "X-GitHub-Delivery": str(uuid.uuid4()),
        "X-Hub-Signature-256": f"sha256={digest}",
    }
    return Delivery(body, headers)


class HostedRepository:
    """`files` are always as `Repository.write` takes them."""

    def __init__(self, github, full_name, files, private):
        self.github = github
        self.id = next(github.ids)
        self.full_name = full_name
        self.former_names = []
        self.private = private
        self.installed = True
        self.pulls = {}
        self.check_runs = []
        self.work = Repository(github.folder / str(self.id))
        self.git = self.work.git
        with (self.work.path / ".git/config").open("a") as config:
            config.write("[uploadpack]\nallowAnySHA1InWant = true\nallowFilter = true\n")
        self._made = {self.work.commit(files)}

    @property
    def url(self):
        return f"{self.github.url}/{self.full_name}"

    def tip(self, ref):
        return self.git("rev-parse", ref).strip()

    def has_commit(self, commit):
        asked = ("cat-file", "--batch-check")
        return commit in self._made or "missing" not in self.git(*asked, input=commit.encode())

    def commit(self, files, branch="main"):
        """Pushes a commit to a branch, which starts from main if it is new."""
        known = self.git("branch", "--list", branch)
        commit = self.commit_on(branch if known else "main", files)
        self.git("update-ref", f"refs/heads/{branch}", commit)
        return commit

    def commit_on(self, parent, files=None, *, merging=None):
        """A commit to which no ref points yet."""
        self.git("checkout", "--quiet", "--force", "--detach", parent)
        if merging:
            self.git("merge", "--quiet", "--no-ff", "--no-commit", merging)
        commit = self.work.commit(files)
        self._made.add(commit)
        self.git("checkout", "--quiet", "--force", "main")
        return commit

    def open_pull(self, files, *, base="main", fork=False, title="A change", body="", draft=False):
        """With `fork`, no branch here holds the commit: only the pull ref does."""
        pull = HostedPull(self, len(self.pulls) + 1, base, fork, title, body, draft)
        pull.move_head(self.commit_on(base, files))
        self.pulls[pull.number] = pull
        return pull

    def conclusion(self, commit):
        """Of its latest check run, which alone counts; or its status, until it has one."""
        runs = [run for run in self.check_runs if run["head_sha"] == commit]
        return runs[-1]["conclusion"] or runs[-1]["status"] if runs else None

    def delivery(self, event, action, **fields):
        payload = {
            "action": action,
            "repository": self.as_json(),
            "installation": {"id": INSTALLATION_ID},
            "sender": {"login": "maintainer", "type": "User"},
            **fields,
        }
        return signed_delivery(event, payload)

    def rename(self, full_name):
        self.former_names.append(self.full_name.lower())
        self.full_name = full_name

    def as_json(self):
        owner, name = self.full_name.split("/")
        return {
            "id": self.id,
            "name": name,
            "full_name": self.full_name,
            "owner": {"login": owner},
            "private": self.private,
        }


class HostedPull:
    """`reviews`, `review_comments` and `comments` are its page, in the API's own form."""

    def __init__(self, repository, number, base, fork, title, body, draft):
        self.repository = repository
        self.number = number
        self.base = base
        self.base_sha = repository.tip(base)
        """Like GitHub's, it stays behind when the base branch moves."""
        self.branch = None if fork else f"change-{number}"
        self.fork_deleted = False
        self.title = title
        self.body = body
        self.draft = draft
        self.state = "open"
        self.head = None
        self.merge_commit = None
        self.reviews = []
        self.review_comments = []
        self.comments = []
        self.author = "author"
        self.labels = []
        self.resolved = set()
        """The ids of the first comments of the threads that are resolved."""
        self.stale = None
        """What the API shows instead of `as_json`, while it lags."""
        self._closing_base = None

    @property
    def url(self):
        return f"{self.repository.url}/pull/{self.number}"

    @property
    def address(self):
        return PullAddress(*self.repository.full_name.split("/"), self.number)

    @property
    def summary(self):
        """The text of the App's comment that is no reply, of which there must be just one."""
        others = [item for item in self.comments if not item["body"].startswith(_REPLY)]
        signed = [item for item in others if item["user"]]
        (body,) = [item["body"] for item in signed if item["user"]["login"] == BOT_LOGIN]
        return body

    @property
    def checks(self):
        """The check runs of the head, the oldest first."""
        return [run for run in self.repository.check_runs if run["head_sha"] == self.head]

    @property
    def conclusion(self):
        return self.repository.conclusion(self.head)

    def thread_id(self, comment):
        return f"PRRT_{comment.get('in_reply_to_id') or comment['id']}"

    def rebase(self):
        """Onto the base's tip, with a force-push."""
        git = self.repository.git
        git("checkout", "--quiet", "--force", "--detach", self.head)
        git("rebase", "--quiet", self.base)
        commit = self.repository.tip("HEAD")
        git("checkout", "--quiet", "--force", "main")
        self.base_sha = self.repository.tip(self.base)
        return self.move_head(commit)

    def push(self, files, *, force=False, lagging=False):
        """`force` starts again from the base's tip. With `lagging`, the pull ref stays behind."""
        commit = self.repository.commit_on(self.base if force else self.head, files)
        return self.move_head(commit, lagging=lagging)

    def merge_base_branch_in(self):
        return self.move_head(self.repository.commit_on(self.head, merging=self.base))

    def move_head(self, commit, *, lagging=False):
        if self.branch:
            self.repository.git("update-ref", f"refs/heads/{self.branch}", commit)
        if not lagging:
            self.repository.git("update-ref", f"refs/pull/{self.number}/head", commit)
        for comment in self.review_comments:
            comment.update(followed(comment, self.repository.git, self.head, commit))
        self.head = commit
        return commit

    def close(self):
        self._closing_base = self.merge_base()
        self.state = "closed"

    def reopen(self):
        self._closing_base = None
        self.state = "open"

    def merge(self, method="merge"):
        """`method` is `merge`, `squash` or `fast-forward`."""
        self.close()
        git = self.repository.git
        commit = self.head
        if method != "fast-forward":
            commit = self.repository.commit_on(self.base, merging=self.head)
        if method == "squash":
            commit = git(
                "commit-tree", "-p", self.base, "-m", "Squash", f"{commit}^{{tree}}"
            ).strip()
        git("update-ref", f"refs/heads/{self.base}", commit)
        self.merge_commit = commit

    def merge_base(self):
        return self._closing_base or self.repository.git("merge-base", self.base, self.head).strip()

    def files(self, commit=None):
        return listed_files(self.repository.git, self.merge_base(), commit or self.head)

    def read(self, path):
        return self.repository.git("show", f"{self.head}:{path}")

    def apply_suggestion(self, comment):
        return self.push({comment["path"]: with_suggestion(self.read(comment["path"]), comment)})

    def comment(self, body, login="stranger"):
        self.comments.append(self._post(body, login))
        return self.comments[-1]

    def review(self, body, comments=(), login="stranger", state="COMMENTED", commit=None):
        """Puts a review on the page without any check."""
        commit = commit or self.head
        review = {**self._post(body, login), "state": state, "commit_id": commit}
        self.reviews.append(review)
        for comment in comments:
            origin = {"pull_request_review_id": review["id"], "commit_id": commit}
            self.review_comments.append({**comment, **self._post(comment["body"], login), **origin})
        return review

    def remark(self, body, path, line, login="reviewer", **fields):
        """A comment on a line of the present head."""
        repository = self.repository
        api_url = f"{repository.github.api_url}/repos/{repository.full_name}/pulls/{self.number}"
        place = {"path": path, "side": "RIGHT", "original_line": line}
        origin = {"pull_request_url": api_url, "original_commit_id": self.head}
        self.review("", [{"body": body, **place, **origin, **fields}], login)
        return self.review_comments[-1]

    def delivery(self, action="opened", *, form=False, secret=WEBHOOK_SECRET, **fields):
        payload = {
            "action": action,
            "number": self.number,
            "pull_request": self.as_json(),
            "repository": self.repository.as_json(),
            "installation": {"id": INSTALLATION_ID},
            "sender": {"login": "author"},
            **fields,
        }
        return signed_delivery("pull_request", payload, form=form, secret=secret)

    def as_json(self):
        repository = self.repository.as_json()
        source = repository if self.branch else {"full_name": f"author/{repository['name']}"}
        return {
            "number": self.number,
            "html_url": self.url,
            "state": self.state,
            "draft": self.draft,
            "title": self.title,
            "body": self.body or None,
            "user": {"login": self.author, "type": "User"},
            "labels": [{"name": name} for name in self.labels],
            "merged": self.merge_commit is not None,
            "merge_commit_sha": self.merge_commit,
            "base": {"ref": self.base, "sha": self.base_sha, "repo": repository},
            "head": {
                "ref": self.branch or "main",
                "sha": self.head,
                "repo": None if self.fork_deleted else source,
            },
        }

    def _post(self, body, login):
        user = {"login": login, "type": "Bot" if login.endswith("[bot]") else "User"}
        return {"id": next(self.repository.github.ids), "user": user, "body": body}
