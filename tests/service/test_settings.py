import re

import pytest

from retrieval.errors import BadInput
from service.settings import SECRETS, Settings, load_settings, misspelled_settings
from tests.support.programs import ROOT


@pytest.fixture
def load(monkeypatch):
    def load(**values):
        for name, value in values.items():
            monkeypatch.setenv(f"REVMEND_{name}", str(value))
        return load_settings()

    return load


def test_with_nothing_set_the_service_is_embedded_and_closed(load, tmp_path):
    settings = load(DATA_DIR=tmp_path, MODEL="", BROKER_URL="")
    assert settings.database_url == f"sqlite:///{tmp_path}/revmend.db"
    assert settings.broker_url is None
    assert settings.model_settings() is None
    assert settings.local_roots == ()
    assert settings.git_hosts == ("github.com",)


def test_the_allowed_host_follows_the_github_address(load):
    assert load(GITHUB_URL="https://git.example.com").git_hosts == ("git.example.com",)


def test_lists_and_objects_are_read_as_people_type_them(load, tmp_path):
    settings = load(
        GIT_HOSTS=" Git.example.com , localhost:3000,",
        LOCAL_ROOTS=f"{tmp_path}/a/../b",
        MODEL="small\r",
        MODEL_HEADERS='{"X-Team": "web"}',
        MODEL_EXTRA_BODY='{"seed": 1}',
    )
    assert settings.git_hosts == ("git.example.com", "localhost:3000")
    assert settings.local_roots == (tmp_path / "b",)
    model = settings.model_settings()
    assert (model.name, model.headers, model.extra_body) == (
        "small",
        {"X-Team": "web"},
        {"seed": 1},
    )


@pytest.mark.parametrize(
    "content", [b"s3cret\n", b"\xef\xbb\xbfs3cret\r\n", "s3cret".encode("utf-16")]
)
def test_a_secret_is_read_from_its_file_and_never_shown(load, tmp_path, content):
    (tmp_path / "token").write_bytes(content)
    settings = load(API_TOKEN_FILE=tmp_path / "token")
    assert settings.api_token == "s3cret"
    assert "s3cret" not in repr(settings)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"MODEL_TIMEOUT": "soon"}, "REVMEND_MODEL_TIMEOUT is not valid: .*number"),
        ({"MODEL_CONCURRENCY": "0"}, "REVMEND_MODEL_CONCURRENCY .* greater than or equal to 1"),
        ({"MODEL_API": "gpt"}, "'openai', 'anthropic' or 'ollama'"),
        ({"MODEL": "m", "MODEL_URL": "localhost:8080"}, "must start with http:// or https://"),
        ({"MODEL": "m", "MODEL_URL": "http://host:port"}, "REVMEND_MODEL_URL is not valid"),
        ({"MODEL_URL": "http://localhost:8080"}, "set REVMEND_MODEL too"),
        ({"MODEL_HEADERS": "X-Key: s3cret"}, "REVMEND_MODEL_HEADERS .* not JSON"),
        ({"MODEL_KEY": "s3cret\nmore"}, "one line of ASCII"),
        ({"MODEL_WINDOW": "4096", "MODEL_MAX_OUTPUT": "4096"}, "no room for a prompt"),
        ({"DATABASE_URL": "mysql://u:s3cret@host/db"}, "must start with postgresql://"),
        ({"GITHUB_APP_ID": "1"}, "set REVMEND_GITHUB_PRIVATE_KEY too"),
        ({"GIT_HOSTS": "https://github.com"}, "no scheme"),
        ({"DATA_DIR": __file__}, "is a file"),
        ({"API_TOKEN_FILE": "/no/such/file"}, "cannot read /no/such/file"),
        ({"API_TOKEN": "s3cret", "API_TOKEN_FILE": __file__}, "Unset one"),
    ],
)
def test_a_bad_setting_is_named_with_its_remedy_and_without_its_value(load, values, message):
    with pytest.raises(BadInput, match=message) as raised:
        load(**values)
    assert "s3cret" not in str(raised.value)
    assert "\n" not in str(raised.value)


def test_a_misspelled_setting_gets_its_likely_name(load):
    load(MODLE_URL="x", SERVICE_PORT="80")
    assert misspelled_settings() == [
        "REVMEND_MODLE_URL is not a setting. Did you mean REVMEND_MODEL_URL?"
    ]


def test_the_manual_lists_exactly_the_settings():
    manual = (ROOT / "docs" / "configuration.md").read_text()
    rows = dict(re.findall(r"^\| `REVMEND_(\w+)`( \(secret\))? \|", manual, re.MULTILINE))
    assert {name.lower() for name in rows} == set(Settings.model_fields) - {"policy_file"} | {
        "policy"
    }
    assert {name.lower() for name, secret in rows.items() if secret} == set(SECRETS)


def test_the_policy_and_the_threshold_make_a_repositorys_terms(load, tmp_path):
    (tmp_path / "policy.toml").write_text('[[repository]]\nmatch = "a/*"\nmode = "shadow"')
    settings = load(POLICY=tmp_path / "policy.toml", INLINE_CONFIDENCE=0.6)
    terms = settings.terms().of("a/b")
    assert (terms.mode, terms.inline_confidence) == ("shadow", 0.6)
    assert misspelled_settings() == []


def test_a_missing_policy_is_not_taken_for_none(load, tmp_path):
    with pytest.raises(BadInput, match=r"REVMEND_POLICY: .* cannot be read"):
        load(POLICY=tmp_path / "absent.toml").terms()


def test_secret_files_and_the_database_are_private(load, tmp_path):
    (tmp_path / "key").write_text("secret")
    settings = load(MODEL_KEY_FILE=tmp_path / "key", DATABASE_URL=f"sqlite:///{tmp_path}/a.db")
    private = {settings.data_dir, tmp_path / "key", tmp_path / "a.db", tmp_path / "a.db-wal"}
    assert private <= set(settings.private_paths())


@pytest.mark.parametrize(("typed", "days"), [("30", 30), (" 0 ", 0), ("Forever", None), ("", 90)])
def test_retention_is_a_number_of_days_or_forever(load, typed, days):
    assert load(RETENTION_DAYS=typed).retention_days == days


@pytest.mark.parametrize("typed", ["-1", "1.5", "30d", "99999999"])
def test_any_other_retention_is_refused(load, typed):
    with pytest.raises(BadInput, match=r"REVMEND_RETENTION_DAYS .* or forever"):
        load(RETENTION_DAYS=typed)
