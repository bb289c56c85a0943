"""How an option is declared, parsed and checked."""

import contextlib
import dataclasses
import functools
import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, NoReturn, Self, SupportsFloat, TypeGuard, get_args, get_origin

from hullfire.core.errors import HullfireError
from hullfire.core.names import find_name
from hullfire.core.numerals import typed_number
from hullfire.core.wording import Setting, listed, mention

Kind = Literal[
    "variable",  # str
    "variables",  # tuple[str, ...]
    "integer",
    "number",
    "codes",  # tuple[float | str, ...]; as text, "-99", "No answer" or "name=6,9"
    "flag",
    "choice",
    "text",
    "texts",  # tuple[str, ...]
    "number_per_variable",  # dict[str, float]; as text, "name=0.8"
    "named_lists",  # dict[str, tuple[str, ...]]; as text, "name=a,b,c" or "name=a|b|c"
]
Section = Literal["variables", "cases", "method", "output", "file"]
SECTIONS: dict[Section, str] = {
    "variables": "Variables",
    "cases": "Cases",
    "method": "Method",
    "output": "Output",
    "file": "Reading the file",
}
ROLE_KINDS = ("variable", "variables")
PLURAL_KINDS = ("variables", "texts", "codes", "number_per_variable", "named_lists")

ANY_VARIABLE = "*"
"""The key of a named list that was given without a name. Further ones are "**", "***" ..."""

# "Yes, often" is one answer; "a|b", "a,b" and "a, b, c" are lists.
_LOOKS_LIKE_A_LIST = re.compile(r"\||,\S|,.*,")

_FLAGS = {"yes": True, "true": True, "on": True, "1": True, "1.0": True}
_FLAGS |= {"no": False, "false": False, "off": False, "0": False, "0.0": False}


@dataclass(frozen=True)
class Exclusion:
    """An option has no use while the option `other` has this `value`, for this `reason`.

    Forms grey it out. Setting it all the same is an error, unless it is `harmless`.
    """

    other: str
    value: Setting
    reason: str
    harmless: bool = False


@dataclass(frozen=True)
class Option:
    """All that a front end needs to offer an option. `help` may hold mentions."""

    name: str
    kind: Kind
    label: str
    help: str
    section: Section
    default: Any
    choices: tuple[str, ...] = ()
    minimum: float | None = None
    maximum: float | None = None
    required: bool = False
    common: bool = False
    """Most users set it, so forms show it first."""
    needs_cases: bool = False
    """It cannot be set when the data are a correlation matrix."""
    exclusions: tuple[Exclusion, ...] = ()
    lists_variables: bool = False
    """For named lists: their members are variables."""
    reversible: bool = False
    """For named lists of variables: a minus before a member reverses it."""

    def parse(self, raw: object) -> Any:
        """The checked value, from a Python value or from text as a user typed it."""
        if raw is None or raw is self.default:
            if self.required:
                self._refuse(f"must be given. {self.help}")
            return self.default
        match self.kind:
            case "variable" | "text":
                return self._text(raw)
            case "variables" | "texts":
                return tuple(self._text(item) for item in _items(raw))
            case "integer" | "number":
                return self._number(raw)
            case "codes":
                return self._codes(raw)
            case "flag":
                return self._one_of(raw, _FLAGS, "yes or no")
            case "choice":
                return self._one_of(raw, {c: c for c in self.choices}, listed(self.choices, "or"))
            case "number_per_variable":
                pairs = self._pairs(raw)
                return {name: self._number(value, f"of {name} ") for name, value in pairs.items()}
            case "named_lists":
                return self._named_lists(raw)

    def _refuse(self, problem: str) -> NoReturn:
        raise HullfireError(f"{mention(self.name)} {problem}", self.name)

    def _text(self, raw: object) -> str:
        if not isinstance(raw, str) and isinstance(raw, Iterable):
            self._refuse(f"takes a name or text here, not a {type(raw).__name__}.")
        return str(raw)

    def _one_of(self, raw: object, values: Mapping[str, object], accepted: str) -> object:
        word = str(raw).strip().casefold()
        return values[word] if word in values else self._refuse(f"must be {accepted}, not {raw!r}.")

    def _number(self, raw: object, owner: str = "") -> float:
        number = math.nan
        if isinstance(raw, str):
            text = raw.strip()
            if self.kind == "integer" and re.fullmatch(r"[1-9]\d{0,2}([,. ]\d{3})+", text):
                text = re.sub(r"\D", "", text)
            if (typed := typed_number(text)) is not None:
                number = typed
        elif isinstance(raw, SupportsFloat) and not isinstance(raw, bool | Iterable):
            with contextlib.suppress(OverflowError):
                number = float(raw)
        whole = self.kind == "integer"
        low = -math.inf if self.minimum is None else self.minimum
        high = math.inf if self.maximum is None else self.maximum
        if not (math.isfinite(number) and low <= number <= high) or (whole and number % 1):
            accepted = "a whole number" if whole else "a number"
            if self.minimum is not None:
                accepted += f" from {low:,}"
            if self.maximum is not None:
                accepted += f" to {high:,}"
            self._refuse(f"{owner}must be {accepted}, not {raw}.")
        return int(number) if whole else number

    def _pairs(self, raw: object) -> dict[str, object]:
        if _has_names(raw):
            return {str(name): value for name, value in raw.items()}
        pairs: dict[str, object] = {}
        for item in map(str, _items(raw)):
            name, _, value = item.rpartition("=")
            if not name.strip():
                self._refuse(f"needs a name with each value, as in name=0.8, not {item!r}.")
            self._add(pairs, name.strip(), value)
        return pairs

    def _add(self, pairs: dict[str, Any], name: str, value: object) -> None:
        while is_unnamed(name) and name in pairs:
            name += ANY_VARIABLE
        if name in pairs:
            self._refuse(f"names {name} twice. Give it once.")
        pairs[name] = value

    def _named_lists(self, raw: object) -> dict[str, tuple[str, ...]]:
        lists: dict[str, tuple[str, ...]] = {}
        for name, members in _named_items(raw):
            self._add(lists, name, tuple(self._text(member) for member in _members(members)))
        return lists

    def _codes(self, raw: object) -> tuple[float | str, ...]:
        """Numbers and words for every variable, and "name=code|code" for one."""
        codes: list[float | str] = []
        for item in [raw] if _has_names(raw) else _items(raw):
            if _has_names(item) or (isinstance(item, str) and "=" in item):
                named = _named_items(item)
            else:
                named = [(ANY_VARIABLE, _items(item))]
            for name, members in named:
                own = [code for member in _members(members) for code in self._code(member)]
                if is_unnamed(name):
                    codes += own
                else:
                    codes.append(f"{name}={_joined(own)}")
        return tuple(codes)

    def _code(self, raw: object) -> list[float | str]:
        """One number or word, or the numbers of a text such as "-9, -1"."""
        if not isinstance(raw, str) or typed_number(raw) is not None:
            return [self._number(raw)]
        if not raw.strip():
            self._refuse("holds an empty code. Give a number or a word, as in -99 or Q1=6,9.")
        parts = re.findall(r"[^\s,;|]+", raw)
        if parts and None not in map(typed_number, parts):
            return list(map(self._number, parts))
        return [raw.strip()]


def is_unnamed(key: str) -> bool:
    """Whether the key of a named list stands for a list that was given without a name."""
    return not key.strip(ANY_VARIABLE)


def codes_by_name(codes: Iterable[float | str]) -> list[tuple[str, float | str]]:
    """Each parsed code with the name that it was given for, or else with `ANY_VARIABLE`."""
    pairs: list[tuple[str, float | str]] = []
    for code in codes:
        if isinstance(code, str) and "=" in code:
            name, _, members = code.partition("=")
            for member in map(str, _members(members)):
                number = typed_number(member)
                pairs.append((name, member if number is None else number))
        else:
            pairs.append((ANY_VARIABLE, code))
    return pairs


def _joined(codes: list[float | str]) -> str:
    text = "|".join(code if isinstance(code, str) else f"{code:.15g}" for code in codes)
    if "," in text and "|" not in text:
        # Without a bar, the comma within this one code would separate two.
        return f"{text}|"
    return text


def _named_items(raw: object) -> list[tuple[str, object]]:
    """The name and the members of each list in a mapping, or in items such as "name=a|b"."""
    if _has_names(raw):
        return [(str(name), members) for name, members in raw.items()]
    items = _items(raw)
    single = [item for item in items if not _is_list(item)]
    if len(items) > 1 and single and not any("=" in str(item) for item in items):
        return [(ANY_VARIABLE, items)]
    named: list[tuple[str, object]] = []
    for item in items:
        if isinstance(item, str) and "=" in item:
            name, _, members = item.partition("=")
            named.append((name.strip() or ANY_VARIABLE, members))
        else:
            named.append((ANY_VARIABLE, item))
    return named


def _is_list(item: object) -> bool:
    if isinstance(item, str):
        return bool(_LOOKS_LIKE_A_LIST.search(item))
    return isinstance(item, Iterable)


def _members(raw: object) -> list[object]:
    if not isinstance(raw, str):
        return _items(raw)
    separator = "|" if "|" in raw else ","
    return [part.strip() for part in raw.removesuffix(separator).split(separator)]


def _has_names(raw: Any) -> TypeGuard[Mapping[object, object]]:
    """Whether it is a mapping, or a pandas Series with names for its index."""
    if isinstance(raw, Mapping):
        return True
    return hasattr(raw, "items") and all(isinstance(name, str) for name, _ in raw.items())


def _items(raw: object) -> list[object]:
    return list(raw) if isinstance(raw, Iterable) and not isinstance(raw, str) else [raw]


def _choices(annotation: object) -> tuple[str, ...]:
    """The words of a `Literal`, which may be optional."""
    for part in (annotation, *get_args(annotation)):
        if get_origin(part) is Literal:
            return get_args(part)
    return ()


def option(
    kind: Kind, label: str, help: str, *, section: Section, default: object = None, **details: Any
) -> Any:
    """Declare a field of an `Options` class. `details` are further fields of `Option`."""
    declared = {"kind": kind, "label": label, "help": help, "section": section, **details}
    return dataclasses.field(default=default, metadata=declared)


@dataclass(frozen=True, kw_only=True)
class Options:
    """Settings that parse and check themselves. `None` always means the default."""

    def __post_init__(self) -> None:
        for declared in self.declared():
            object.__setattr__(self, declared.name, declared.parse(getattr(self, declared.name)))
        self._refuse_excluded()
        self.check()

    def _refuse_excluded(self) -> None:
        for name, exclusion in self.excluded(self.values()).items():
            if name in self.changed() and not exclusion.harmless:
                raise HullfireError(
                    f"{mention(name)} cannot be combined with "
                    f"{mention(exclusion.other, exclusion.value)}: {exclusion.reason}. "
                    "Leave one out.",
                    name,
                )

    def check(self) -> None:
        """Check what the declarations cannot express."""

    @classmethod
    @functools.cache
    def declared(cls) -> tuple[Option, ...]:
        """The options in the order in which front ends show them."""
        options = [
            Option(
                field.name, default=field.default, choices=_choices(field.type), **field.metadata
            )
            for field in dataclasses.fields(cls)
        ]
        options.sort(key=lambda own: (list(SECTIONS).index(own.section), not own.common))
        return tuple(options)

    @classmethod
    def excluded(cls, values: Mapping[str, object]) -> dict[str, Exclusion]:
        """The options that have no use beside these parsed `values`, which may be incomplete."""
        settings = {declared.name: declared.default for declared in cls.declared()} | dict(values)
        return {
            declared.name: exclusion
            for declared in cls.declared()
            for exclusion in declared.exclusions
            if exclusion.other in settings and settings[exclusion.other] == exclusion.value
        }

    @classmethod
    def build(cls, values: Mapping[str, object]) -> Self:
        """Options from names that a user typed. An unknown name is an error."""
        names = [declared.name for declared in cls.declared()]
        return cls(**{find_name(name, names, "option"): value for name, value in values.items()})

    def values(self) -> dict[str, Any]:
        return {declared.name: getattr(self, declared.name) for declared in self.declared()}

    def changed(self) -> list[str]:
        """The options that are set, and not to their default or to nothing."""
        settings = self.values()
        return [
            declared.name
            for declared in self.declared()
            if settings[declared.name] and settings[declared.name] != declared.default
        ]
