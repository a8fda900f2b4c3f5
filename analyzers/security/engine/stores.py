"""Treats an assignment, or the reading of an element, as the call that specs can name."""

from analyzers.security.engine import library, memory, reading
from analyzers.security.engine.arguments import Given, Site
from analyzers.security.engine.frame import Frame, site_name
from analyzers.security.engine.values import UNKNOWN, Value
from retrieval.parsing import form

_ANY_KEY = "[]"


def check_store(frame: Frame, store: form.Store, base: Value, key: Value, value: Value) -> None:
    words = frame.catalog.store_words
    stored = Given(value, store.span)
    if isinstance(name := memory.key_of(key), str) and name in words:
        frame.ask_type(base)
        _check(frame, store, base, name, [stored])
    if _ANY_KEY in words and store.base != form.GLOBALS:
        _check(frame, store, base, _ANY_KEY, [Given(key, store.span), stored])


def read_element(frame: Frame, load: form.Load, base: Value, key: Value) -> Value | None:
    """None unless a spec describes the elements of this library type."""
    is_indexed = isinstance(load.key, form.Variable)
    for holder in reading.library_types(frame, base.names) if is_indexed else ():
        if behaviour := frame.catalog.behaviours.get(f"{holder}.{_ANY_KEY}"):
            site = Site(load.span, site_name(load.target, load.span), base, [Given(key, load.span)])
            return library.call_described(frame, site, behaviour)
    return None


def _check(frame: Frame, store: form.Store, base: Value, field: str, given: list[Given]) -> None:
    catalog = frame.catalog
    if store.base == form.GLOBALS:
        names = [f"{field}="]
    else:
        names = [f"{holder}.{field}=" for holder in reading.library_types(frame, base.names)]
        names.append(f"*.{field}=")
    behaviours = (catalog.behaviours.get(catalog.canonical(name)) for name in names)
    if behaviour := next(filter(None, behaviours), None):
        if behaviour.name.startswith("*.") and reading.has_library_type(base):
            behaviour = behaviour.on_another_type()
        site = Site(store.span, site_name(field, store.span), base, given)
        if behaviour.sources or behaviour.propagators:
            library.call_described(frame, site, behaviour)
        else:
            library.check_dangers(frame, site, behaviour)
            library.validated(frame, site, behaviour, UNKNOWN)
