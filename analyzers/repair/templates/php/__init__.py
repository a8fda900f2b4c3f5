"""Templates for PHP."""

from analyzers.repair.templates.php.commands import quote_values
from analyzers.repair.templates.php.pages import escape_values
from analyzers.repair.templates.php.paths import contain_path
from analyzers.repair.templates.php.queries import bind_values
from analyzers.repair.templates.php.settings import (
    forbid_entities,
    load_plain_data,
    use_secure_random,
    verify_tls,
)

TEMPLATES = {
    "sql-injection": bind_values,
    "command-injection": quote_values,
    "path-traversal": contain_path,
    "archive-traversal": contain_path,
    "xss": escape_values,
    "unsafe-deserialization": load_plain_data,
    "xxe": forbid_entities,
    "tls-unverified": verify_tls,
    "weak-random": use_secure_random,
}
