"""A diff is kept, encrypted, for as long as its review can be retried."""

from datetime import timedelta

import pytest

from storage.retention.expiry import expire_reviews
from tests.support.access import Browser, database_in
from tests.support.dashboard import SECRET
from tests.support.model_server import ModelServer, review
from tests.support.rows import sql
from tests.support.service import embedded

DIFF = f'--- /dev/null\n+++ b/deploy.py\n@@ -0,0 +1,2 @@\n+TOKEN = "{SECRET}"\n+# caf\udce9\n'


@pytest.fixture
def replies():
    return ["I would rather not say."]


@pytest.fixture
def api(tmp_path, replies):
    with ModelServer(lambda call: replies[-1]) as model:
        name, url = model.settings().name, model.settings().url
        with embedded(data_dir=tmp_path, model=name, model_url=url) as api:
            yield api


def test_a_partial_review_of_a_diff_is_retried_and_then_its_diff_is_dropped(api, replies, tmp_path):
    first = api.finished(api.submit({"diff": DIFF, "files": {"notes.txt": SECRET}}))
    assert (first["status"], first["waits_for"]) == ("partial", None)
    with database_in(tmp_path) as database, Browser(api.base_url) as browser:
        assert SECRET not in str(sql(database, "SELECT * FROM reviews"))
        browser.sign_in()
        assert ">Retry</button>" in browser.get(f"/ui/reviews/{first['id']}").text
        assert api.finished(api.post(f"/reviews/{first['id']}/retry"))["status"] == "partial"
        replies.append(review())
        second = api.finished(api.post(f"/reviews/{first['id']}/retry"))
        assert second["status"] == "complete"
        assert [each["rule"] for each in second["report"]["findings"]] == ["secret"]
        stored = str(sql(database, "SELECT request FROM reviews"))
    assert "sealed" not in stored
    assert SECRET not in stored


def test_without_its_key_the_retry_is_refused_and_changes_nothing(api, tmp_path):
    address = f"/reviews/{api.finished(api.submit({'diff': DIFF}))['id']}"
    (tmp_path / "encryption-keys").write_text("another-key-" * 4)
    refusal = api.post(f"{address}/retry")
    assert (refusal.status_code, "No key here opens" in refusal.text) == (422, True)
    assert api.get(address).json()["status"] == "partial"


def test_a_broken_key_file_does_not_stop_a_review(api, tmp_path):
    (tmp_path / "encryption-keys").write_text("short")
    ended = api.finished(api.submit({"diff": DIFF}))
    assert ended["report"]["findings"]
    assert "was not kept" in api.post(f"/reviews/{ended['id']}/retry").text


def test_a_review_that_has_expired_is_not_retried(api, tmp_path):
    address = f"/reviews/{api.finished(api.submit({'diff': DIFF}))['id']}"
    with database_in(tmp_path) as database:
        assert list(expire_reviews(database, timedelta(0)))
    refusal = api.post(f"{address}/retry")
    assert (refusal.status_code, "has expired" in refusal.text) == (422, True)
    assert api.get(address).json()["status"] == "partial"
