"""The loopback GitHub's GraphQL API, as far as it concerns review threads and the viewer."""

import re

from tests.support.github.exchange import Refusal, Reply
from tests.support.github.routes import route

PATH = "/api/graphql"


@route("POST", PATH)
def answer_query(call):
    """Errors come with status 200."""
    holder = call.github.accounts.holder(call.token)
    query, variables = call.body["query"], call.body.get("variables", {})
    if "viewer { login }" in query:
        return Reply(200, {"data": {"viewer": {"login": holder.login}}})
    assert set(variables) == set(re.findall(r"\$(\w+):", query))
    mutation = re.search(r"((?:un)?resolveReviewThread)\(input: \{threadId: \$(\w+)\}\)", query)
    try:
        if mutation:
            return Reply(200, {"data": _resolve(call, mutation[1], variables[mutation[2]])})
        return Reply(200, {"data": _threads(call, variables)})
    except Refusal as refusal:
        kind = "FORBIDDEN" if refusal.reply.status == 403 else "NOT_FOUND"
        error = {"type": kind, "message": refusal.reply.body["message"]}
        return Reply(200, {"data": None, "errors": [error]})


def _threads(call, variables):
    repository = call.github.find(f"{variables['owner']}/{variables['name']}")
    call.github.accounts.admit(call.token, repository, "pull_requests", "read")
    pull = repository.pulls[variables["number"]]
    start = int(variables["after"] or 0)
    end = start + call.github.largest_page
    nodes = [
        {
            "id": pull.thread_id(comment),
            "isResolved": comment["id"] in pull.resolved,
            "comments": {"nodes": [{"fullDatabaseId": str(comment["id"])}]},
        }
        for comment in _roots(pull)
    ]
    page_info = {"hasNextPage": end < len(nodes), "endCursor": str(end)}
    threads = {"pageInfo": page_info, "nodes": nodes[start:end]}
    return {"repository": {"pullRequest": {"reviewThreads": threads}}}


def _resolve(call, mutation, thread_id):
    for repository in call.github.repositories:
        for pull in repository.pulls.values():
            for comment in _roots(pull):
                if pull.thread_id(comment) == thread_id:
                    call.github.accounts.admit(call.token, repository, "contents", "write")
                    is_resolving = mutation == "resolveReviewThread"
                    (pull.resolved.add if is_resolving else pull.resolved.discard)(comment["id"])
                    return {mutation: {"thread": {"id": thread_id}}}
    raise Refusal(404, f"Could not resolve to a node with the global id of '{thread_id}'")


def _roots(pull):
    return [comment for comment in pull.review_comments if not comment.get("in_reply_to_id")]
