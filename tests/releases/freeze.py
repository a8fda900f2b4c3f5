"""Freezes this release for the upgrade tests of all later ones.

python -m tests.releases.freeze [--replace]
"""

import argparse
import logging
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from analyzers.version import VERSION
from retrieval.index.store import IndexStore
from service.logs import configure_logs
from storage.database import Database
from storage.schema import upgrade
from tests.releases import dumps
from tests.releases.fingerprints import findings_of, sample_change
from tests.releases.populating import populate
from tests.releases.release import FROZEN, KINDS, Release
from tests.releases.surface import surface
from tests.releases.world import open_world


def main(arguments):
    parser = argparse.ArgumentParser(description=f"Freezes revmend {VERSION}.")
    parser.add_argument("--replace", action="store_true", help="only until it is published")
    target = FROZEN / VERSION
    if not parser.parse_args(arguments).replace and target.exists():
        sys.exit(
            f"Release {VERSION} is frozen already. Raise the version; or, if it has not been"
            " published, pass --replace."
        )
    configure_logs((), logging.CRITICAL)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        draft = Release(scratch / "draft")
        draft.folder.mkdir()
        _freeze(draft, scratch)
        shutil.rmtree(target, ignore_errors=True)
        shutil.copytree(draft.folder, target)
    print(f"Froze release {VERSION} in {target}. Run its tests, and commit it.")


def _freeze(release, scratch):
    release.write_text("surface.txt", "\n".join(surface()) + "\n")
    change = sample_change()
    with IndexStore(scratch / "index") as store:
        release.write_data("fingerprints.json", {"findings": findings_of(store, change), **change})
    for kind in KINDS:
        _freeze_database(release, kind, scratch / kind)
    _back_up(release, scratch / "backup")
    for file in release.folder.iterdir():
        if scratch.name.encode() in file.read_bytes():
            sys.exit(f"{file.name} names a folder of this machine. See World.neutral.")


def _freeze_database(release, kind, folder):
    url = dumps.new_database(kind, folder)
    with open_world(folder) as world, Database(url) as database:
        upgrade(database)
        with world.jobs(database) as jobs:
            populate(world, jobs)
        if empty := [name for name, rows in dumps.contents(database).items() if not rows]:
            sys.exit(f"No rows in {', '.join(empty)}. Add some in tests/releases/populating.py.")
        release.write_text(f"{kind}.sql", world.neutral(dumps.dump(url)))
        release.write_data(f"{kind}.github.json", world.saved())


def _back_up(release, folder):
    dumps.load(release.text("sqlite.sql"), "sqlite", folder)
    others = {name: value for name, value in os.environ.items() if not name.startswith("REVMEND_")}
    subprocess.run(
        [sys.executable, "-P", "-m", "service", "backup", release.backup],
        env={**others, "REVMEND_DATA_DIR": str(folder)},
        stderr=subprocess.PIPE,
        check=True,
    )
    release.backup.chmod(0o644)


if __name__ == "__main__":
    main(sys.argv[1:])
