"""`docker compose up`, `run`, `exec` and `restart`, for services that are plain processes."""

import re
import shlex
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

from tests.support.compose.container import Container
from tests.support.compose.image import install
from tests.support.compose.project import clone, read_project
from tests.support.programs import free_port
from tests.support.waiting import PATIENCE_SECONDS, wait_for

_PORTS = ("80", "443", "2020", "5432", "6379", "8000")


@contextmanager
def plain_stack(settings, files):
    """`settings` go in .env, and `files` in deploy/config."""
    # pytest's own folders are closed to other users.
    with tempfile.TemporaryDirectory(prefix="revmend-") as name, ExitStack() as ending:
        folder = Path(name)
        project = clone(folder / "clone", settings)
        for file, text in files.items():
            (project / "deploy/config" / file).write_text(text)
        (folder / "volumes").mkdir()
        subprocess.run(["chmod", "-R", "a+rX", folder], check=True)
        yield Stack(folder, project, ending)


class Stack:
    def __init__(self, folder, project, ending):
        self.services = read_project(project)["services"]
        self.ports = {port: str(free_port()) for port in _PORTS}
        self.installation = folder / "installation"
        self.containers = {}
        """The list of each service that has been started."""
        self._folder, self._ending = folder, ending
        install(self.installation)
        self._keep_on_loopback(project / "deploy/caddy/Caddyfile")

    def volume(self, name):
        return self._folder / "volumes" / name

    def on_loopback(self, text):
        hosts = "|".join(self.services)
        text = re.sub(rf"\b(?:{hosts})(?=:\d)|0\.0\.0\.0", "127.0.0.1", text)
        port = r"(?:^|(?<=[:= ]))\d+(?=$|[/ ])"
        return re.sub(port, lambda found: self.ports.get(found[0], found[0]), text)

    def up(self, **scale):
        """Each service starts as soon as its `depends_on` lets it."""

        def start_more():
            for name, service in self.services.items():
                if name not in self.containers and self._may_start(service):
                    self.containers[name] = [self._create(name) for _ in range(scale.get(name, 1))]
                    for container in self.containers[name]:
                        container.start()
            return len(self.containers) == len(self.services)

        wait_for(start_more, "all services to start")
        self.await_health()

    def await_health(self):
        for name, service in self.services.items():
            if service.get("restart"):
                wait_for(lambda name=name: self._meets(name, "service_healthy"), f"{name}'s health")

    def obey(self, line):
        """Runs a command of the manual, and gives its output."""
        match shlex.split(line, comments=True):
            case ["docker", "compose", "run", "--rm", name, *arguments]:
                container = self._create(name)
                container.start(arguments)
                assert container.process.wait(PATIENCE_SECONDS) == 0, container.output
                return container.output
            case ["docker", "compose", "exec", "-T", name, *command]:
                done = self.containers[name][0].execute(command)
                assert done.returncode == 0, done.stdout + done.stderr
                return done.stdout
            case ["docker", "compose", "restart", *names]:
                self._restart([each for name in names for each in self.containers[name]])
                return ""
        raise AssertionError(f"Not understood: {line}")

    def _restart(self, containers):
        for container in reversed(containers):
            assert container.stop() == 0, container.output
        for container in containers:
            container.start()
        self.await_health()

    def _create(self, name):
        folder = Path(tempfile.mkdtemp(prefix=f"{name}-", dir=self._folder))
        folder.chmod(0o755)
        container = Container(self, self.services[name], folder)
        self._ending.callback(container.kill)
        return container

    def _may_start(self, service):
        return all(
            name in self.containers and self._meets(name, wanted["condition"])
            for name, wanted in service.get("depends_on", {}).items()
            if wanted["required"] or name in self.services
        )

    def _meets(self, name, condition):
        for container in self.containers[name]:
            code = container.process.poll()
            if condition == "service_completed_successfully":
                assert not code, f"{name} failed:\n{container.output}"
                if code is None:
                    return False
            else:
                assert code is None, f"{name} ended:\n{container.output}"
                if condition == "service_healthy" and not container.has_become_healthy():
                    return False
        return True

    def _keep_on_loopback(self, caddyfile):
        options = "default_bind 127.0.0.1\nhttp_port 80\nhttps_port 443\n"
        lines = caddyfile.read_text().replace("{\n", "{\n" + options, 1).splitlines()
        caddyfile.write_text("\n".join(map(self.on_loopback, lines)))
