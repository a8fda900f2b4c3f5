"""Templates for Java."""

from analyzers.repair.templates.java.commands import separate_arguments
from analyzers.repair.templates.java.cryptography import use_secure_random, verify_tls
from analyzers.repair.templates.java.pages import escape_values
from analyzers.repair.templates.java.parsers import forbid_entities, load_plain_data
from analyzers.repair.templates.java.paths import contain_path
from analyzers.repair.templates.java.queries import bind_values

TEMPLATES = {
    "sql-injection": bind_values,
    "command-injection": separate_arguments,
    "path-traversal": contain_path,
    "archive-traversal": contain_path,
    "xss": escape_values,
    "xxe": forbid_entities,
    "unsafe-deserialization": load_plain_data,
    "weak-random": use_secure_random,
    "tls-unverified": verify_tls,
}
