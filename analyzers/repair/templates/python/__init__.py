"""Templates for Python."""

from analyzers.repair.templates.python.commands import separate_arguments
from analyzers.repair.templates.python.pages import escape_values, pass_to_template
from analyzers.repair.templates.python.paths import contain_entries, contain_path
from analyzers.repair.templates.python.queries import bind_values
from analyzers.repair.templates.python.settings import (
    forbid_entities,
    load_plain_data,
    use_secure_random,
    verify_tls,
)

TEMPLATES = {
    "sql-injection": bind_values,
    "command-injection": separate_arguments,
    "path-traversal": contain_path,
    "archive-traversal": contain_entries,
    "xss": escape_values,
    "template-injection": pass_to_template,
    "unsafe-deserialization": load_plain_data,
    "xxe": forbid_entities,
    "tls-unverified": verify_tls,
    "weak-random": use_secure_random,
}
