"""Templates for C and C++."""

from analyzers.repair.templates.c.commands import quote_values
from analyzers.repair.templates.c.copies import bound_copy
from analyzers.repair.templates.c.lengths import check_index, check_length
from analyzers.repair.templates.c.paths import contain_path
from analyzers.repair.templates.c.queries import bind_values
from analyzers.repair.templates.c.settings import (
    fix_format,
    forbid_entities,
    use_secure_random,
    verify_tls,
)

LANGUAGES = ("c", "cpp")
TEMPLATES = {
    "unbounded-copy": bound_copy,
    "unchecked-length": check_length,
    "unchecked-index": check_index,
    "format-string": fix_format,
    "sql-injection": bind_values,
    "command-injection": quote_values,
    "path-traversal": contain_path,
    "weak-random": use_secure_random,
    "tls-unverified": verify_tls,
    "xxe": forbid_entities,
}
