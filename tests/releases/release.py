"""What is kept of each release, in frozen/VERSION. Nothing there is edited once it is out."""

import json
from dataclasses import dataclass
from pathlib import Path

FROZEN = Path(__file__).with_name("frozen")


@dataclass(frozen=True)
class Release:
    folder: Path

    def __str__(self):
        return self.folder.name

    @property
    def backup(self):
        return self.folder / "backup.jsonl.gz"

    def text(self, name):
        return (self.folder / name).read_bytes().decode()

    def data(self, name):
        return json.loads(self.text(name))

    def write_text(self, name, text):
        (self.folder / name).write_bytes(text.encode())

    def write_data(self, name, data):
        self.write_text(name, json.dumps(data, indent=1) + "\n")


RELEASES = [Release(folder) for folder in sorted(FROZEN.glob("[0-9]*"))]
KINDS = ("sqlite", "postgres")
