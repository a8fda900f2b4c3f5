"""What a path alone says about a file: that it is a test, other people's code, or generated."""

import re
from collections.abc import Container
from fnmatch import fnmatchcase, translate
from functools import cache

from retrieval.change.names import file_name, names


def is_test_path(path: str) -> bool:
    endings = tuple(names("test_folder_endings"))
    return bool(_any_of("test_names").match(file_name(path))) or any(
        folder in names("test_folders") or folder.endswith(endings)
        for folder in path.lower().split("/")[:-1]
    )


def vendored_folder(path: str, tree: Container[str]) -> str | None:
    """The folder of other people's code that holds the path. Manifests are sought in `tree`."""
    for root in names("vendored_roots"):
        if path.startswith(f"{root}/"):
            return root
    parent = ""
    for folder in path.split("/")[:-1]:
        if folder in names("vendored_folders") or (
            folder == "vendor" and any(parent + name in tree for name in names("vendor_manifests"))
        ):
            return parent + folder
        parent += f"{folder}/"
    return None


def generated_name(path: str) -> str | None:
    """What in the path shows that a program wrote the file, if anything does."""
    *folders, name = path.split("/")
    for folder in names("generated_folders"):
        if folder in folders:
            return f"under {folder}/"
    if not _any_of("generated_names").match(name):
        return None
    pattern = next(each for each in names("generated_names") if fnmatchcase(name, each))
    return f"named like {pattern}"


def is_named_like_a_secret(path: str) -> bool:
    return bool(_any_of("secret_names").match(file_name(path)))


@cache
def _any_of(kind: str) -> re.Pattern[str]:
    return re.compile("|".join(map(translate, names(kind))))
