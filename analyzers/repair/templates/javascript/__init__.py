"""Templates for JavaScript and TypeScript."""

from analyzers.repair.templates.javascript.commands import separate_arguments
from analyzers.repair.templates.javascript.pages import escape_values
from analyzers.repair.templates.javascript.paths import contain_path
from analyzers.repair.templates.javascript.queries import bind_values
from analyzers.repair.templates.javascript.settings import (
    forbid_entities,
    skip_prototype_keys,
    use_secure_random,
    verify_tls,
)

LANGUAGES = ("javascript", "typescript")
TEMPLATES = {
    "sql-injection": bind_values,
    "command-injection": separate_arguments,
    "path-traversal": contain_path,
    "archive-traversal": contain_path,
    "xss": escape_values,
    "prototype-pollution": skip_prototype_keys,
    "xxe": forbid_entities,
    "tls-unverified": verify_tls,
    "weak-random": use_secure_random,
}
