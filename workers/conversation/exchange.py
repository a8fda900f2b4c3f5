"""A comment and its surroundings: what was said before it, and the one reply that it gets."""

from typing import NamedTuple

from retrieval.lazy import cached_property
from storage.findings import LoggedFinding
from workers.conversation.occasion import Occasion
from workers.conversation.payloads import Comment
from workers.github.shapes import Post
from workers.publishing.markers import marked, read_marker, unmarked


class _Label(NamedTuple):
    """What a reply's marker says that it answers."""

    comment: str
    topic: str

    def repeats(self, other: "_Label") -> bool:
        return self.comment == other.comment or (bool(self.topic) and self.topic == other.topic)


class Exchange:
    def __init__(self, occasion: Occasion, comment: Comment) -> None:
        self.occasion = occasion
        self.comment = comment

    @cached_property
    def finding(self) -> LoggedFinding | None:
        """The one in whose thread the comment is."""
        return self.occasion.finding_of_thread(self.comment.thread)

    @cached_property
    def own_login(self) -> str:
        return self.occasion.pull.session.login().lower()

    def said_before(self) -> list[str]:
        """In this thread, by revmend, the author and the writer. Others cannot steer the model."""
        if self.comment.thread is None:
            return []
        heard = (self.own_login, self.comment.login.lower(), self.occasion.pull.author.lower())
        return [
            f"You: {unmarked(post.body)}"
            if post.login == self.own_login
            else f"{post.login}: {post.body}"
            for post in self._posts()
            if post.in_reply_to_id == self.comment.thread
            and post.id < self.comment.id
            and post.login in heard
            and post.body
        ]

    @cached_property
    def earlier_reply(self) -> str | None:
        """The comment has one already if the database was restored to a time before that."""
        replies = self._replies().items()
        return next((text for label, text in replies if label.comment == self._id), None)

    def reply(self, text: str, topic: str) -> None:
        """Posts the escaped text, unless this comment, or any on the same topic, has a reply."""
        pull = self.occasion.pull
        path, own = self._path, _Label(self._id, topic)
        if self.comment.thread is not None:
            path += f"/{self.comment.thread}/replies"

        def post_once() -> None:
            if not any(map(own.repeats, self._replies())):
                reply = {"body": marked("reply", text, "-".join(filter(None, own)))}
                pull.session.write("POST", path, reply, self.occasion.errand.renew)

        pull.session.persist(post_once)

    @property
    def _id(self) -> str:
        return str(self.comment.id)

    @property
    def _path(self) -> str:
        pull = self.occasion.pull
        if self.comment.thread is None:
            return f"/repos/{pull.address.repository}/issues/{pull.address.number}/comments"
        return f"{pull.api_path}/comments"

    def _posts(self) -> list[Post]:
        return self.occasion.pull.session.read_all(self._path, list[Post])

    def _replies(self) -> dict[_Label, str]:
        """Anyone can type a marker, so it counts only in what our own account wrote."""
        replies = {}
        for post in self._posts():
            marker = read_marker(post.body or "")
            if marker and marker.kind == "reply" and post.login == self.own_login:
                comment, _, topic = marker.fingerprint.partition("-")
                replies[_Label(comment, topic)] = unmarked(post.body or "")
        return replies
