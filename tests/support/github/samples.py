"""Findings and reports to post, and what a posted text shows once it is rendered."""

import difflib
from html.parser import HTMLParser

from markdown_it import MarkdownIt

from analyzers.report import Check, Edit, FileOutcome, Finding, Fix, Report


def finding(line=5, **fields):
    defaults = {
        "fingerprint": f"at-{line}",
        "path": "app.py",
        "start_line": line,
        "end_line": line,
        "category": "security",
        "severity": "high",
        "confidence": 0.9,
        "rule": "sql-injection",
        "source": "taint",
        "placement": "inline",
        "title": f"Problem at line {line}",
        "explanation": f"Why line {line} is wrong.",
    }
    return Finding(**defaults | fields)


def fix(lines, replacements, path="app.py"):
    """Of a file with these `lines`. `replacements` maps a line's number to its new lines."""
    edits = tuple(
        Edit(path=path, start_line=n, end_line=n, before=(lines[n - 1],), after=tuple(after))
        for n, after in replacements.items()
    )
    fixed = [new for n, old in enumerate(lines, start=1) for new in replacements.get(n, [old])]
    diff = difflib.unified_diff(lines, fixed, f"a/{path}", f"b/{path}", lineterm="")
    checks = (Check(name="parses", result="passed"),)
    return Fix(patch="\n".join(diff) + "\n", comment="Bind the value.", checks=checks, edits=edits)


def report(*findings, **fields):
    defaults = {
        "status": "complete",
        "base": "b" * 40,
        "head": "c" * 40,
        "summary": "Adds a search.",
        "version": "0.1.0",
        "files": (FileOutcome(path="app.py", status="reviewed"),),
        "findings": findings,
    }
    return Report(**defaults | fields)


class Rendered(HTMLParser):
    """`text` is what lies outside code, where GitHub looks for mentions and bare links."""

    def __init__(self, markdown):
        super().__init__()
        self.tags, self.links, self.comments, self.code, self.languages = [], [], [], [], []
        self.text = self.all_text = ""
        self._in_code = False
        self.feed(MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown))
        self.close()

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("href", "src")]
        self.languages += [value for name, value in attributes if name == "class"]
        if tag == "code":
            self._in_code = True
            self.code.append("")
            self.text += " "

    def handle_endtag(self, tag):
        self.tags.append(f"/{tag}")
        self._in_code = self._in_code and tag != "code"

    def handle_comment(self, text):
        self.comments.append(text.strip())

    def handle_data(self, text):
        self.all_text += text
        if self._in_code:
            self.code[-1] += text
        else:
            self.text += text
