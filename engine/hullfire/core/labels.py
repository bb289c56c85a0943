"""One short name for each variable, made from its label."""

import itertools
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

# About what one line beside a bar has room for. Shorter labels are used as they are.
_SHORT = 40
# A name may be a little longer than that before it is cut, since whole words are worth more.
_LONGEST = 56
# Labels that share less than a few words do so by chance, not as the items of a grid.
_LEAST_SHARED = 16
# A word, or any other character. Chinese and Japanese have no spaces, so each character is a word.
_WORD = re.compile(r"[^\W_\u3040-\u9fff]+(?:['’]\w+)?|.")
_QUESTION_NUMBER = re.compile(r"(?:[A-Za-z]{1,4}\d[\w.]*[:)]?|\d[\w.]*[.:)])\s+(?:[-–:]\s+)?")
_SEPARATORS = " _-–—:;,.?…|/"
_BRACKETS = (("(", ")"), ("[", "]"), ("“", "”"))
# What joins variables into a model, a variable with its level, a product and a power.
_JOINT = re.compile(r"( \+ |: |:|\^)")
# Punctuation, or a statement such as "Make people feel at ease", blends into the sentence.
_BREAKS_A_LIST = re.compile(r"[,?!…]|\.(?: |$)| and |^[A-Z]\w*(?: [\w'’-]+){3}")
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")

Words = tuple[str, ...]


@dataclass(frozen=True)
class Stem:
    """The words before and after the item, which the labels of a grid share."""

    before: Words = ()
    after: Words = ()

    def __str__(self) -> str:
        return f"{''.join(self.before)}…{''.join(self.after)}"

    @property
    def length(self) -> int:
        return sum(map(len, self.before + self.after))

    def item(self, words: Words) -> Words:
        """What a label has within this stem; nothing if it has another stem."""
        start, stop = len(self.before), len(words) - len(self.after)
        if words[:start] != self.before or words[stop:] != self.after:
            return ()
        own = words[start:stop]
        return own if any(word.isalnum() for word in own) else ()


@dataclass(frozen=True)
class Name:
    code: str
    short: str
    item: str
    """The label without its stem, uncut."""
    stem: Stem


class ShortNames:
    """The names by which a report calls the variables and the terms that are made of them."""

    def __init__(self, labels: Mapping[str, str]) -> None:
        """`labels` has every variable's code, with its label or nothing."""
        texts = {code: " ".join(label.split()) or code for code, label in labels.items()}
        items = _items(texts)
        shorts = _distinct({code: _cut(item) for code, (item, _) in items.items()})
        self.names = {code: Name(code, shorts[code], *items[code]) for code in texts}
        self.changed = [name for name in self.names.values() if name.short != name.code]
        # The names in a list look alike only if all that have several words are quoted, or none.
        self._quotes = any(_BREAKS_A_LIST.search(name.short) for name in self.changed)
        self._most_pieces = max((len(_JOINT.split(code)) for code in texts), default=1)

    def short(self, term: str) -> str:
        """Also for "x:z", "x^2", "race: black" and "x + z". Other text stays as it is."""
        if term in self.names:
            return self.names[term].short
        if not self.changed:
            return term
        pieces = _JOINT.split(term)
        written, start = [], 0
        while start < len(pieces):
            joint = pieces[start - 1] if start else ""
            # A code can hold joints of its own, so the longest that is known counts.
            stops = range(start + 1, min(start + self._most_pieces, len(pieces)) + 1, 2)
            known = [stop for stop in stops if "".join(pieces[start:stop]) in self.names]
            if known and joint not in (": ", "^"):
                short = self.names["".join(pieces[start : known[-1]])].short
                written += [" × " if joint == ":" else joint, short]
                start = known[-1] + 1
            elif joint == "^" and pieces[start].isdigit():
                written.append(pieces[start].translate(_SUPERSCRIPTS))
                start += 2
            else:
                written += [joint, pieces[start]]
                start += 2
        return "".join(written)

    def in_sentence(self, term: str) -> str:
        """The short name, in quotation marks where a reader could not tell where it ends."""
        short = self.short(term)
        is_phrase = " " in short or _BREAKS_A_LIST.search(short) is not None
        return f"“{short}”" if self._quotes and short != term and is_phrase else short

    def with_code(self, term: str) -> str:
        """The name in a sentence, and the code where that is something else and can be typed."""
        short = self.in_sentence(term)
        if short == term or len(term) > _SHORT or f"({term})" in short:
            return short
        return f"{short} ({term})"


def _items(texts: Mapping[str, str]) -> dict[str, tuple[str, Stem]]:
    """Each text without the words that it shares with others, and those words."""
    items = {code: (text, Stem()) for code, text in texts.items()}
    if all(len(text) <= _SHORT for text in texts.values()):
        return items
    words = {code: tuple(_WORD.findall(_unnumbered(code, text))) for code, text in texts.items()}
    for code, stem in _stems(words).items():
        if stem.length:
            items[code] = _trimmed("".join(stem.item(words[code]))), stem
        elif len(texts[code]) > _LONGEST:
            items[code] = "".join(words[code]), stem
    return items


def _unnumbered(code: str, text: str) -> str:
    """Without "Q5_1." in front, which would hide that the labels begin alike."""
    if text != code and text.startswith((f"{code} ", f"{code}: ", f"{code}. ")):
        return text.removeprefix(code).lstrip(_SEPARATORS)
    number = _QUESTION_NUMBER.match(text)
    return text[number.end() :] if number else text


def _stems(labels: Mapping[str, Words]) -> dict[str, Stem]:
    """Take the stem that saves most, then look for more within its items and among the rest."""
    stems = dict.fromkeys(labels, Stem())
    left = dict(labels)
    grids = {stem: _members(stem, labels) for stem in _candidates(list(labels.values()))}
    while grids := {
        stem: kept
        for stem, members in grids.items()
        if len(kept := [code for code in members if code in left]) > 1
    }:
        best = max(grids, key=lambda stem: (len(grids[stem]) - 1) * stem.length)
        # Most items may begin with "the", which must not part them from the few that do not.
        alike = [stem for stem in grids if 0 <= best.length - stem.length < _LEAST_SHARED]
        outer = max(
            (stem for stem in alike if set(grids[best]) <= set(grids[stem])),
            key=lambda stem: (len(grids[stem]), stem.length),
        )
        items = {code: outer.item(left.pop(code)) for code in grids[outer]}
        for code, inner in _stems(items).items():
            stems[code] = Stem(outer.before + inner.before, inner.after + outer.after)
    return stems


def _members(stem: Stem, labels: Mapping[str, Words]) -> list[str]:
    """The labels with this stem; none if they are all short enough as they are."""
    members = [code for code, words in labels.items() if stem.item(words)]
    if all(len("".join(labels[code])) <= _SHORT for code in members):
        return []
    return members


def _candidates(labels: Sequence[Words]) -> list[Stem]:
    """What neighbours share, in alphabetical order from the front and from the back."""
    pairs = [
        *itertools.pairwise(sorted(labels)),
        *itertools.pairwise(sorted(labels, key=lambda words: words[::-1])),
    ]
    stems = []
    for first, second in pairs:
        before = _common_start(first, second)
        after = _common_start(first[len(before) :][::-1], second[len(before) :][::-1])[::-1]
        stems.append(Stem(before, after))
    return [stem for stem in dict.fromkeys(stems) if stem.length >= _LEAST_SHARED]


def _common_start(first: Words, second: Words) -> Words:
    for position, (one, other) in enumerate(zip(first, second, strict=False)):
        if one != other:
            return first[:position]
    return min(first, second, key=len)


def _trimmed(item: str) -> str:
    """Without the punctuation that tied it to its stem, and without its article."""
    item = item.strip(_SEPARATORS)
    for opening, closing in _BRACKETS:
        if item.count(opening) > item.count(closing):
            item = item.removeprefix(opening) if item.startswith(opening) else item + closing
        elif item.count(opening) < item.count(closing):
            item = item.removesuffix(closing)
    return item.removeprefix("the ")


def _cut(text: str) -> str:
    if len(text) <= _LONGEST:
        return text
    question, mark, _ = text.partition("?")
    if mark and 0 < len(question) < _LONGEST:
        return question + mark
    start, space, _ = text[:_LONGEST].rpartition(" ")
    if space and len(start) > _LONGEST // 2:
        return f"{start.rstrip(_SEPARATORS)}…"
    return f"{text[: _SHORT // 2]}…{text[-_SHORT // 2 :]}"


def _distinct(shorts: Mapping[str, str]) -> dict[str, str]:
    """Names that coincide get their codes, or numbers where the codes are long themselves."""
    counts = Counter(shorts.values())
    seen: Counter[str] = Counter()
    distinct = dict(shorts)
    for code, short in shorts.items():
        if counts[short] > 1 and short != code:
            seen[short] += 1
            number = _QUESTION_NUMBER.match(code)
            tag = number[0].strip(_SEPARATORS + ")") if number else str(seen[short])
            distinct[code] = f"{short} ({code if len(code) <= _SHORT else tag})"
    if len(set(distinct.values())) < len(distinct):
        return {code: short if counts[short] == 1 else code for code, short in shorts.items()}
    return distinct
