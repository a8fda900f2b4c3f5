"""The judge that needs no model: two comments agree if they share enough telling words.

Names from the code say where a comment is, which the place has settled already. So they add to
the likeness, but two comments must also share words about what is wrong.
"""

import math
import re
import tomllib
from collections.abc import Collection
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from scoring.aacr.judges.judge import Pair, Verdicts

_LEAST_LIKENESS = 0.2
_LEAST_SHARED_WORDS = 2
_LEAST_SHARED_TERMS = 3
# Two remarks of a few words each cannot share three, so they must be nearly the same.
_NEARLY_THE_SAME = 0.6
_SHORTEST_STEM = 3

_CODE_BLOCK = re.compile(r"```.*?```", re.DOTALL)
_QUOTED_CODE = re.compile(r"`[^`\n]*`")
_UNSPACED_SCRIPT = re.compile("[\u3040-\u30ff\u3400-\u9fff\u0e00-\u0e7f]+")
_WORD = re.compile(r"[^\W\d]\w+\(?")
_LOOKS_LIKE_CODE = re.compile(r"_|[a-z][A-Z]|\($")
_ENDING = re.compile(r"(?:ations?|ating|ated|ates?|ments?|ions?|ing|ness|ies|ied|ed|es|ly|[sey])$")


class _Terms(NamedTuple):
    words: frozenset[str]
    names: frozenset[str]


class _Vocabulary(NamedTuple):
    empty: frozenset[str]
    concept_of: dict[str, str]


class OfflineJudge:
    name = "offline"

    def decide(self, pairs: Collection[Pair]) -> Verdicts:
        return Verdicts(same={pair: pair.is_verbatim or _alike(pair) for pair in pairs})


def _alike(pair: Pair) -> bool:
    first, second = _terms(pair.reference), _terms(pair.comment)
    all_first, all_second = first.words | first.names, second.words | second.names
    shared, shared_words = all_first & all_second, first.words & second.words
    if not shared_words:
        return False
    # The cosine, so that a comment gains nothing by listing every word that it can think of.
    likeness = len(shared) / math.sqrt(len(all_first) * len(all_second))
    if len(shared_words) < _LEAST_SHARED_WORDS or len(shared) < _LEAST_SHARED_TERMS:
        return likeness >= _NEARLY_THE_SAME
    return likeness >= _LEAST_LIKENESS


@lru_cache(maxsize=4096)
def _terms(note: str) -> _Terms:
    # A suggested block mostly repeats the lines that both comments are on.
    note = _CODE_BLOCK.sub(" ", note)
    prose = _QUOTED_CODE.sub(" ", note)
    # Without spaces to go by, each two neighbouring characters stand for a word.
    words = {
        run[start : start + 2]
        for run in _UNSPACED_SCRIPT.findall(prose)
        for start in range(len(run) - 1)
    }
    plain = [
        word
        for word in _WORD.findall(_UNSPACED_SCRIPT.sub(" ", prose))
        if not _LOOKS_LIKE_CODE.search(word)
    ]
    words |= _telling(plain)
    everything = _telling(_WORD.findall(_UNSPACED_SCRIPT.sub(" ", note)))
    return _Terms(frozenset(words), frozenset(everything - words))


def _telling(words: Collection[str]) -> set[str]:
    vocabulary = _vocabulary()
    stems = {_stem(word) for word in words} - vocabulary.empty
    return {vocabulary.concept_of.get(stem, stem) for stem in stems}


def _stem(word: str) -> str:
    word = word.removesuffix("(").casefold()
    stem = _ENDING.sub("", word)
    if len(stem) < _SHORTEST_STEM:
        return word
    return stem[:-1] if stem[-1] == stem[-2] else stem


@cache
def _vocabulary() -> _Vocabulary:
    data = tomllib.loads(Path(__file__).with_name("words.toml").read_text(encoding="utf-8"))
    groups = [[_stem(word) for word in group.split()] for group in data["synonyms"]]
    return _Vocabulary(
        empty=frozenset(map(_stem, f"{data['grammar']} {data['vague']}".split())),
        concept_of={stem: group[0] for group in groups for stem in group},
    )
