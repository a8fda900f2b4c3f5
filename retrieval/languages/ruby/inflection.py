"""The conventions by which Rails and Zeitwerk turn one kind of name into another."""

import re

_WORD_START = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_PLURALS = (("ies", "y"), ("sses", "ss"), ("xes", "x"), ("ches", "ch"), ("shes", "sh"), ("s", ""))


def class_name(name: str, is_plural: bool) -> str:
    """`api_keys` gives `ApiKey`."""
    for plural, singular in _PLURALS if is_plural else ():
        if name.endswith(plural):
            name = name.removesuffix(plural) + singular
            break
    return name.title().replace("_", "")


def file_name(constant: str) -> str:
    """`Admin.HTTPClient` gives `admin/http_client.rb`."""
    return _WORD_START.sub("_", constant).lower().replace(".", "/") + ".rb"
