"""A fresh clone's deployment files, as docker compose reads them."""

import json
import shutil
import subprocess

from tests.support.programs import ROOT, require_program

FILES = (
    "docker-compose.yml",
    "Dockerfile",
    "deploy/caddy/Caddyfile",
    "deploy/config/README.md",
    "deploy/compose/nvidia.yml",
    "deploy/compose/sandbox.yml",
)


def clone(folder, settings=None):
    """Without the developer's own .env and keys. `settings` become its .env."""
    for name in FILES:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    if settings:
        (folder / ".env").write_text("".join(f"{k}='{v}'\n" for k, v in settings.items()))
    return folder


def read_project(folder, *options):
    """With its variables filled in. A warning counts as a failure."""
    command = [require_program("docker-compose"), *options, "config", "--format", "json"]
    done = subprocess.run(
        command, cwd=folder, env={"HOME": str(folder)}, capture_output=True, text=True, check=False
    )
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout.replace("$$", "$"))
