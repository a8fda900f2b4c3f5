"""A service with no runner, over a database that the tests fill."""

from dataclasses import replace

import pytest
from fastapi.testclient import TestClient

from service.access.issuing import issue_token
from service.api.app import create_app
from storage.tokens import NewToken
from tests.support.access import Browser
from tests.support.github.fixtures import github  # noqa: F401
from tests.support.postgres import database, sqlite_by_default  # noqa: F401
from tests.support.service import backend_of
from workers.jobs.settings import JobSettings

APP = create_app(None)


class _Visitor(TestClient):
    is_signed_in = Browser.is_signed_in
    sign_in = Browser.sign_in
    submit = Browser.submit


class Service:
    app = APP

    def __init__(self, database, folder):  # noqa: F811
        self.database = database
        jobs = JobSettings(
            data_dir=folder / "data", cache_dir=folder / "cache", local_roots=(folder,)
        )
        APP.state.backend = backend_of(database, jobs)

    def restart(self, **changes):
        APP.state.backend = replace(APP.state.backend, **changes)

    def token(self, name, role="read", repositories=None, lifetime=None):
        new = NewToken(name=name, role=role, repositories=repositories, lifetime=lifetime)
        return issue_token(self.database, new)

    def api(self, token):
        return TestClient(APP, headers={"Authorization": f"Bearer {token}"})

    def browser(self, address="192.0.2.1", url="http://revmend.test"):
        """Nothing is sent to either: the application is called in this process."""
        return _Visitor(APP, base_url=url, client=(address, 1), follow_redirects=False)


@pytest.fixture
def service(database, tmp_path):  # noqa: F811
    return Service(database, tmp_path)
