"""One compose service as a plain process, with its own user, paths and environment.

Every absolute path moves into a read-only folder that holds only the service's mounts, and every
address moves to loopback. Limits, capabilities and networks are not applied.
"""

import os
import pwd
import re
import shlex
import shutil
import signal
import subprocess
import time
from pathlib import Path

from tests.support.compose.image import PREFIX, image_defaults, prepared_folders
from tests.support.postgres import FOLDERS
from tests.support.programs import require_program
from tests.support.waiting import PATIENCE_SECONDS

IS_ROOT = os.geteuid() == 0
_ENGINE_ENVIRONMENT = {"HOME": "/nowhere", "PATH": "$PATH", "TMPDIR": "/tmp"}
# What the official images set.
_IMAGE_ENVIRONMENTS = {
    "postgres": {
        "PGDATA": "/var/lib/postgresql/data",
        "PGHOST": "/run/postgresql",
        "PGPORT": "5432",
    },
    "redis": {},
    "caddy": {"XDG_CONFIG_HOME": "/config", "XDG_DATA_HOME": "/data"},
}
_OFFICIAL_USER = 999
_SECONDS_BETWEEN_CHECKS = 0.25
_PROGRAMS = {"postgres": "initdb", "redis": "redis-server", "caddy": "caddy", "revmend": "curl"}


class Container:
    def __init__(self, stack, service, folder):
        self.stack, self.service, self.root = stack, service, folder / "root"
        self.image = service["image"].partition(":")[0]
        self.process = None
        self._log = folder / "log"
        self._defaults = (
            image_defaults()
            if self.image == "revmend"
            else {"environment": _IMAGE_ENVIRONMENTS[self.image]}
        )
        self._user, self._group = map(int, self._setting("user").split(":"))
        if self._user == _OFFICIAL_USER:
            # initdb wants a user who has a name.
            self._user = pwd.getpwnam("nobody").pw_uid
        self._scratch_folders = []
        self._mount(folder)
        self.environment = self._environment()

    @property
    def output(self):
        return self._log.read_text()

    def start(self, arguments=None):
        self._was_healthy, self._next_check = False, 0
        for scratch in self._scratch_folders:
            for file in scratch.iterdir():
                shutil.rmtree(file) if file.is_dir() else file.unlink()
        entrypoint = self._setting("entrypoint") or []
        command = self._moved([*entrypoint, *(arguments or self.service["command"])])
        if self.image == "postgres":
            self._set_up_postgres()
        if self.image == "redis":
            command += ["--bind", "127.0.0.1"]
        with self._log.open("a") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=log, **self._options())

    def stop(self):
        """The exit code."""
        self.process.send_signal(signal.SIGINT if self.image == "postgres" else signal.SIGTERM)
        return self.process.wait(PATIENCE_SECONDS)

    def kill(self):
        if self.process and self.process.poll() is None:
            # Postgres must end its own children, and free its shared memory.
            self.process.send_signal(signal.SIGQUIT if self.image == "postgres" else signal.SIGKILL)
            self.process.wait()

    def execute(self, command):
        return self._run(self._moved(command), check=False)

    def is_healthy(self):
        kind, *command = self.service["healthcheck"]["test"]
        shell = {"CMD": [], "CMD-SHELL": ["sh", "-c"]}[kind]
        return self.execute([*shell, *command]).returncode == 0

    def has_become_healthy(self):
        """Since its start. It may be asked often, as it spaces the checks."""
        if not self._was_healthy and time.monotonic() > self._next_check:
            self._was_healthy = self.is_healthy()
            self._next_check = time.monotonic() + _SECONDS_BETWEEN_CHECKS
        return self._was_healthy

    def _setting(self, name):
        return self.service.get(name) or self._defaults.get(name)

    def _moved(self, words):
        moved = map(self.stack.on_loopback, words)
        return [re.sub(r"(?<![\w/:.])/(?=\w)", f"{self.root}/", word) for word in moved]

    def _environment(self):
        program = Path(require_program(_PROGRAMS[self.image], *FOLDERS))
        given = {**self._defaults["environment"], **self.service.get("environment", {})}
        given = _ENGINE_ENVIRONMENT | {name: value for name, value in given.items() if value}
        moved = dict(zip(given, self._moved(given.values()), strict=True))
        return moved | {"PATH": moved["PATH"].replace("$PATH", f"{program.parent}:/usr/bin:/bin")}

    def _options(self):
        groups = [int(group) for group in self.service.get("group_add", ())]
        user = {"user": self._user, "group": self._group, "extra_groups": groups}
        return {"cwd": self.root, "env": self.environment, **(user if IS_ROOT else {})}

    def _run(self, command, *, check=True, stdin=""):
        done = subprocess.run(
            command, input=stdin, capture_output=True, text=True, check=False, **self._options()
        )
        assert not (check and done.returncode), done.stderr
        return done

    def _mount(self, folder):
        mounts = {PREFIX: self.stack.installation} if self.image == "revmend" else {}
        for number, entry in enumerate(self.service.get("tmpfs", ())):
            scratch = folder / f"tmpfs{number}"
            mounts[entry.partition(":")[0]] = _made(scratch, self._user, self._group, 0o700)
            self._scratch_folders.append(scratch)
        for volume in self.service.get("volumes", ()):
            mounts[volume["target"]] = self._source_of(volume)
        for target, source in mounts.items():
            link = self.root / target.lstrip("/")
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(source)
        subprocess.run(["chmod", "-R", "a+rX,a-w", self.root], check=True)

    def _source_of(self, volume):
        if volume["type"] == "bind":
            return volume["source"]
        owner = (self._user, self._group, 0o700)
        if self.image == "revmend":
            owner = prepared_folders().get(volume["target"], (0, 0, 0o555))
        return _made(self.stack.volume(volume["source"]), *owner)

    def _set_up_postgres(self):
        """What the image's entrypoint does with an empty volume."""
        given = self.environment
        data, user = Path(given["PGDATA"]), given["POSTGRES_USER"]
        if (data / "PG_VERSION").exists():
            return
        account = [f"--username={user}", f"--pwfile={given['POSTGRES_PASSWORD_FILE']}"]
        self._run(["initdb", "--no-sync", *account, *shlex.split(given["POSTGRES_INITDB_ARGS"])])
        with (data / "postgresql.conf").open("a") as settings:
            print("listen_addresses = '127.0.0.1'\nfsync = off", file=settings)
            print(f"unix_socket_directories = '{given['PGHOST']}'", file=settings)
        self._run(["postgres", "--single", "postgres"], stdin=f"CREATE DATABASE {user}\n")


def _made(folder, user, group, mode):
    if not folder.exists():
        folder.mkdir()
        folder.chmod(mode)
        if IS_ROOT:
            os.chown(folder, user, group)
    return folder
