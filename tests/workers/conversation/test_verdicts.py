"""What replies, reactions, threads, pushes and merges are taken to say."""

from storage.learnings import memory_of
from tests.support.github.accounts import BOT_LOGIN
from tests.support.github.conversation import grant, react, replies, resolve, say
from tests.support.rows import sql
from workers.publishing.markers import marked

GATED = {".revmend.toml": 'fail_on = "high"\n'}
VERDICT = ("kind", "source", "actor")


def conclusion(pull):
    return pull.checks[-1]["conclusion"]


def test_the_authors_intended_dismisses_for_good_but_teaches_nothing(talk):
    pull = talk.open()
    assert talk.say("False positive", "stranger", talk.thread()) is None
    assert talk.say("That was not intended", "author", talk.thread()) is None
    assert talk.listed("/verdicts") == []

    assert talk.say("Intended.", "author", talk.thread()).startswith("Dismissed")
    comments = len(pull.review_comments)
    talk.push({"app.py": "# Moved.\n" + talk.flawed})
    pull.merge()
    talk.deliver(pull.delivery("closed"))
    assert len(pull.review_comments) == comments
    assert talk.listed("/verdicts", *VERDICT) == [("dismissed", "reply", "author")]
    assert talk.listed("/learnings") == []


def test_only_another_maintainer_waives_a_gating_finding(talk):
    pull = talk.open(base=GATED)
    grant(pull.repository, "author", "admin")
    assert "cannot waive their own" in talk.say("/revmend dismiss it is safe", "author")
    assert "cannot waive their own" in talk.say("by design", "author", talk.thread())
    talk.deliver(resolve(pull, talk.thread()))
    assert "give a reason" in talk.say("/revmend dismiss", thread=talk.thread())
    assert conclusion(pull) == "failure"

    assert "audit log" in talk.say("/revmend dismiss only staff call it", thread=talk.thread())
    assert conclusion(pull) == "success"
    assert talk.listed("/audit", "action", "actor", "reason") == [
        ("waiver_refused", "author", "it is safe"),
        ("waiver_refused", "author", "by design"),
        ("waived", "maintainer", "only staff call it"),
    ]
    assert talk.listed("/verdicts", "kind", "waives") == [("resolved", False), ("dismissed", True)]


def test_an_authors_dismissal_lifts_no_gate_that_is_set_later(talk):
    pull = talk.open()
    talk.say("intended", "author", talk.thread())
    pull.repository.commit(GATED)
    talk.push({"notes.txt": "new\n"})
    assert conclusion(pull) == "failure"
    assert "no longer blocks" in talk.say("/revmend dismiss app.py:8 agreed")
    assert conclusion(pull) == "success"


def test_a_maintainers_reason_is_a_learning_of_that_repository_until_it_is_deleted(talk):
    talk.open({"app.py": talk.flawed, "lib/other.py": talk.flawed}, name="Acme/Shop")
    question = talk.say("/revmend dismiss it is ours")
    assert "Which finding?" in question
    assert "`lib/other.py:8`" in question
    assert "Which finding?" in talk.say("/revmend dismiss app.py:1 it is ours")
    for _ in range(2):
        assert "`lib/other.py:8`" in talk.say("/revmend dismiss `other.py:8` names are ours")

    (learning,) = memory_of(talk.jobs.database, "ACME/shop").learnings
    assert (learning.path, learning.reason) == ("lib/other.py", "names are ours")
    assert "SELECT" in learning.code
    assert memory_of(talk.jobs.database, "acme/other").learnings == ()
    assert talk.listed("/learnings?repository=acme/other") == []

    ((number,),) = talk.listed("/learnings?repository=Acme/Shop", "id")
    assert [talk.api.delete(f"/learnings/{number}").status_code for _ in range(2)] == [204, 404]
    assert memory_of(talk.jobs.database, "acme/shop").learnings == ()
    assert talk.listed("/audit", "action") == [("dismissed",), ("learning_deleted",)]


def test_reactions_and_threads_count_once_and_only_from_those_concerned(talk):
    pull = talk.open()
    thread = talk.thread()
    for login, content in [
        ("stranger", "-1"),
        ("author", "+1"),
        ("author", "-1"),
        ("x[bot]", "+1"),
    ]:
        react(pull, thread, content, login)
    talk.deliver(resolve(pull, thread, "stranger"))
    talk.push({"notes.txt": "new\n"})
    react(pull, thread, "heart")
    talk.deliver(resolve(pull, thread, "author"))
    talk.deliver(resolve(pull, thread, action="unresolved"))
    pull.merge()
    for _ in range(2):
        talk.deliver(pull.delivery("closed"))
    assert talk.listed("/verdicts", *VERDICT) == [
        ("wrong", "reaction", "author"),
        ("resolved", "thread", "author"),
        ("unresolved", "thread", "maintainer"),
        ("ignored", "merge", None),
        ("useful", "reaction", "maintainer"),
    ]
    overall = talk.api.get("/feedback").json()["overall"]
    assert [overall[name] for name in ("findings", "ignored", "useful", "wrong")] == [1, 1, 1, 0]


def test_an_applied_suggestion_is_told_from_another_repair_and_is_remembered(talk):
    pull = talk.open({"app.py": talk.flawed, "other.py": talk.flawed})
    pull.apply_suggestion(talk.thread())
    talk.push({"other.py": talk.flawed.replace('request.args["name"]', '"ann"')})
    assert sorted(talk.listed("/verdicts", "kind")) == [("addressed",), ("fix_applied",)]
    (accepted,) = memory_of(talk.jobs.database, "acme/shop").accepted_fixes
    assert (accepted.cwe, "a/app.py" in accepted.patch) == (89, True)
    assert memory_of(talk.jobs.database, "acme/other").accepted_fixes == ()


def test_a_merge_before_the_last_push_was_reviewed_is_judged_by_the_code(talk):
    pull = talk.open(dict.fromkeys(["app.py", "kept.py", "rewritten.py"], talk.flawed))
    pull.apply_suggestion(talk.thread())
    pull.push({"rewritten.py": "def find():\n    return []\n"})
    pull.merge()
    talk.deliver(pull.delivery("closed"))
    assert sorted(talk.listed("/verdicts", "kind")) == [("fix_applied",), ("ignored",)]


def test_closing_without_a_merge_ignores_nothing(talk):
    pull = talk.open()
    pull.close()
    talk.deliver(pull.delivery("closed"))
    assert talk.listed("/verdicts") == []


def test_a_dismissal_that_is_replayed_after_a_restore_hits_no_other_finding(talk):
    pull = talk.open()
    delivery = say(pull, "/revmend dismiss it is ours")
    answer = "Dismissed: Another flaw (`gone.py:3`). I will not raise it here again."
    pull.comment(marked("reply", answer, str(pull.comments[-1]["id"])), BOT_LOGIN)
    talk.deliver(delivery)
    assert (replies(pull), sql(talk.jobs.database, "SELECT kind FROM verdicts")) == ([answer], [])
