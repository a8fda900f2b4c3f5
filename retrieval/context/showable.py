"""Which text may be shown as context."""

from retrieval.change.decoding import SourceText

LONGEST_LINE = 1000
"""In characters. A longer line is data or a bundle, and is never part of a snippet."""
_MINIFIED_SIZE = 2000
_MINIFIED_LINE = 300


def is_showable(source: SourceText) -> bool:
    """Whether it is neither binary nor minified."""
    text = source.text
    minified = len(text) > max(_MINIFIED_SIZE, _MINIFIED_LINE * (text.count("\n") + 1))
    return not minified and "\0" not in text
