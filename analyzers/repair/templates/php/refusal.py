"""How PHP code turns bad input away."""

from analyzers.repair.templates.php.language import PHP
from analyzers.repair.templates.syntax import Code


def guard(code: Code, condition: str, message: str) -> str:
    """A statement to put before the code. A page answers and ends, and a function throws."""
    if PHP.function_of(code) == code.root:
        return f"if ({condition}) {{\n\thttp_response_code(400);\n\texit('{message}');\n}}"
    root = "\\" if code.root.find("namespace_definition") else ""
    return f"if ({condition}) {{\n\tthrow new {root}InvalidArgumentException('{message}');\n}}"
