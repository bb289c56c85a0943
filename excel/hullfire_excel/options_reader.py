"""Turn the Options sheet into options, and an error about an option into its cell."""

import contextlib
import dataclasses
import functools
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from hullfire.catalog import ANALYSES, build_options, find_analysis, refuse_foreign
from hullfire.core.analysis import Analysis
from hullfire.core.errors import HullfireError
from hullfire.core.names import find_name, folded
from hullfire.core.options.declare import PLURAL_KINDS, Option
from hullfire.core.options.reading import ReadOptions
from hullfire.core.options.shared import AnalysisOptions
from hullfire.core.options.writing import WriteOptions
from hullfire.core.wording import listed, mention
from hullfire.data.dataset import Dataset
from hullfire_excel import layout
from hullfire_excel.layout import Form
from hullfire_excel.options_rows import SettingRow, sort_rows
from hullfire_excel.setting_text import from_cell
from hullfire_excel.typed_cells import Cell, Row

_BETWEEN_ROLES = re.compile(r"[+,;&/|\n]|\band\b", re.IGNORECASE)
_NO_ROLE = ("", "-", "–", "none")
_KNOWN = [option for analysis in ANALYSES.values() for option in Form(analysis).options]


@dataclass(frozen=True)
class _Entry:
    """What one cell says about an option. In the list of variables, `name` is the row's name."""

    cell: Cell
    value: Any
    name: Cell | None = None


@functools.lru_cache(maxsize=1024)
def _plain(text: str) -> str:
    """Without what differs between Predictors, predictor and "Minimum gain (%)", minimum_gain."""
    return re.sub(r"[\W_]+", "", folded(text)).removesuffix("s")


def _named(text: str, options: Sequence[Option]) -> Option | None:
    by_word = {_plain(word): option for option in options for word in (option.name, option.label)}
    return by_word.get(_plain(text))


class OptionsSheet:
    def __init__(self, rows: Sequence[Row]) -> None:
        found = sort_rows(rows, {option.name for option in _KNOWN})
        self._settings, self._variables, self._header = (
            found.settings,
            found.variables,
            found.header,
        )
        self._name_at, self._role_at = found.name_column, found.role_column
        self._check_version()
        self.form = Form(self._analysis())
        self._entries: dict[str, list[_Entry]] = {option.name: [] for option in self.form.options}
        self._roles = self.form.roles
        self._homes: dict[str, Cell] = {}
        with self.explained():
            for setting in self._settings:
                self._read_setting(setting)
            for row in self._variables:
                self._read_variable(row)

    def _about(self, option: Option) -> Cell | None:
        rows = (s for s in self._settings if self._option_of(s, _KNOWN) == option)
        return next((row.value for row in rows if row.value.text), None)

    def _check_version(self) -> None:
        if cell := self._about(layout.VERSION):
            with cell.blamed():
                version = from_cell(layout.VERSION, cell.text)
            if version > layout.FORMAT:
                raise cell.refusal(
                    f"The sheet has format {version}, and this release of hullfire reads formats "
                    f"up to {layout.FORMAT}. Install a newer release."
                )

    def _analysis(self) -> Analysis:
        cell = self._about(layout.ANALYSIS)
        if cell is None:
            raise HullfireError(
                f"The sheet {layout.OPTIONS} does not name its analysis. Add a row with the "
                f"setting {layout.ANALYSIS.label} and the value {listed(ANALYSES, 'or')}."
            )
        by_title = {_plain(analysis.title): analysis for analysis in ANALYSES.values()}
        typed = cell.text.strip()
        with cell.blamed():
            return by_title.get(_plain(typed)) or find_analysis(typed)

    @staticmethod
    def _option_of(setting: SettingRow, options: Sequence[Option]) -> Option | None:
        """The label is what the user sees; the key outlasts a change of label."""
        return _named(setting.label.word, options) or _named(setting.key, options)

    def _read_setting(self, setting: SettingRow) -> None:
        cell, option = setting.value, self._option_of(setting, self.form.options)
        if option and (option not in self._roles or cell.text):
            self._homes.setdefault(option.name, cell)
        value = cell.value
        if value is None:
            return
        if option is None:
            self._refuse_unknown(setting)
            return
        with cell.blamed():
            entry = _Entry(cell, from_cell(option, value, percent=cell.percent))
        self._entries[option.name].append(entry)

    def _refuse_unknown(self, setting: SettingRow) -> None:
        label = setting.label.text or setting.key
        if not label:
            raise setting.value.refusal(
                "This value has no setting beside it. Name one, or clear it."
            )
        with setting.label.blamed():
            if foreign := self._option_of(setting, _KNOWN):
                refuse_foreign(self.form.analysis, foreign.name)
            find_name(label, [option.label for option in self.form.options], "setting")

    def _read_variable(self, row: Row) -> None:
        name, cell = row[self._name_at], row[self._role_at]
        parts = [part.strip() for part in _BETWEEN_ROLES.split(cell.text)]
        entries = []
        for role in [self._role(part, cell) for part in parts if folded(part) not in _NO_ROLE]:
            value = name.text if role.kind == "variable" else (name.text,)
            entries.append((role, _Entry(cell, value, name)))
        for option in self.form.variable_columns:
            number = row[self._column_of(option)]
            if number.value is not None:
                single = dataclasses.replace(option, kind="number")
                with number.blamed():
                    parsed = from_cell(single, number.value, percent=number.percent)
                entries.append((option, _Entry(number, {name.text: parsed}, name)))
        for option, entry in entries:
            if not name.text:
                raise name.refusal(f"Name the variable that {entry.cell.reference} is about.")
            self._entries[option.name].append(entry)

    def _column_of(self, option: Option) -> int:
        for word, column in self._header.items():
            if self._called(word, self.form.variable_columns) == option:
                return column
        in_place = self._role_at + 1 + self.form.variable_columns.index(option)
        # Under another header, the column was deleted; 0 is a column that is always empty.
        return 0 if in_place in self._header.values() else in_place

    def _called(self, word: str, options: Sequence[Option]) -> Option | None:
        """The option with this name or label, today or as this sheet's own rows label it."""
        keys = (s.key for s in self._settings if _plain(s.label.word) == _plain(word))
        return _named(word, options) or _named(next(keys, ""), options)

    def _role(self, typed: str, cell: Cell) -> Option:
        roles = {role.label: role for role in self.form.roles}
        with cell.blamed():
            return self._called(typed, self.form.roles) or roles[find_name(typed, roles, "role")]

    def _value(self, option: Option, entries: Sequence[_Entry]) -> Any:
        """One value from all the cells that speak of an option."""
        if not entries:
            return None
        if option.kind in ("variables", "texts", "codes"):
            return tuple(dict.fromkeys(item for entry in entries for item in entry.value))
        merged: dict[object, tuple[Any, Cell]] = {}
        for entry in entries:
            pairs = entry.value if option.kind in PLURAL_KINDS else {None: entry.value}
            for key, value in pairs.items():
                earlier, cell = merged.setdefault(key, (value, entry.cell))
                if earlier != value:
                    raise entry.cell.refusal(
                        f"{mention(option.name)} is also given in {cell.reference}. Keep only one."
                    )
        values = {key: value for key, (value, _) in merged.items()}
        return values if option.kind in PLURAL_KINDS else values[None]

    def _values(self, options: Sequence[Option]) -> dict[str, Any]:
        return {option.name: self._value(option, self._entries[option.name]) for option in options}

    def text_of(self, option: Option) -> str | None:
        text: str | None = self._value(option, self._entries[option.name])
        return text

    @property
    def read_options(self) -> ReadOptions:
        return ReadOptions.build(self._values(ReadOptions.declared()))

    @property
    def write_options(self) -> WriteOptions:
        return WriteOptions.build(self._values(WriteOptions.declared()))

    def options_for(self, dataset: Dataset) -> AnalysisOptions:
        settings = [option for option in self.form.options if option not in self._roles]
        made = self.form.made_variables(self._values(settings))
        entries = {
            name: list(_in_data(name, own, dataset, made)) for name, own in self._entries.items()
        }
        for role in self.form.roles:
            _require_one_place(role, entries[role.name])
        # A control or a categorical variable is a predictor too. Once the list of variables names
        # any predictor, a variable without a role is not analysed.
        main = self.form.main_role.name
        special = [entry for role in self.form.special_roles for entry in entries[role.name]]
        if entries[main] or any(entry.name for entry in special):
            entries[main] = sorted(entries[main] + special, key=lambda entry: entry.cell.row)
        declared = self.form.analysis.options.declared()
        return build_options(
            self.form.analysis, {o.name: self._value(o, entries[o.name]) for o in declared}
        )

    def unlisted(self, dataset: Dataset, options: AnalysisOptions) -> list[str]:
        """The variables that go unused only because the list of variables lacks them."""
        roles = (self.form.main_role, *self.form.special_roles)
        if not any(entry.name for role in roles for entry in self._entries[role.name]):
            return []
        known = {row[self._name_at].word for row in self._variables}
        known |= set(map(folded, options.values()[self.form.main_role.name]))
        return [
            name for name in dataset.names if not {folded(name), folded(name).rstrip(":")} & known
        ]

    @contextlib.contextmanager
    def explained(self) -> Iterator[None]:
        """Start an error with the cells at fault, and name options as the sheet shows them."""
        try:
            yield
        except HullfireError as error:
            place = self._place(error)
            text = self.form.spelling(error.text)
            raise HullfireError(f"{place}: {text}" if place else text, error.option) from None

    def _place(self, error: HullfireError) -> str:
        entries = self._entries.get(error.option or "", [])
        named = [entry for entry in entries if entry.name and _speaks_of(error, entry.name.text)]
        cells = [entry.cell for entry in named or entries]
        if not cells and error.option in self._homes:
            cells = [self._homes[error.option]]
        if cells:
            return f"{cells[0].sheet}!{listed((cell.reference for cell in cells), most=4)}"
        if error.option in [role.name for role in self.form.roles] and self._variables:
            first, last = self._variables[0][self._role_at], self._variables[-1][self._role_at]
            return f"{first.address}:{last.reference}"
        return ""


def _require_one_place(role: Option, entries: Sequence[_Entry]) -> None:
    """Names typed beside a role would otherwise add to those in the list, not replace them."""
    typed = [entry.cell for entry in entries if entry.name is None]
    chosen = [entry.cell.reference for entry in entries if entry.name]
    if typed and chosen and role.kind == "variables":
        raise typed[0].refusal(
            f"{mention(role.name)} is also chosen in the list of variables, in "
            f"{listed(chosen, most=4)}. Clear this cell and use the list."
        )


def _speaks_of(error: HullfireError, name: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(folded(name))}(?!\w)", folded(error.text)))


def _in_data(
    option: str, entries: Sequence[_Entry], dataset: Dataset, made: Collection[str]
) -> Iterator[_Entry]:
    """The entries, with the names in the list of variables spelled as the data have them."""
    for entry in entries:
        if entry.name is None:
            yield entry
            continue
        typed = entry.name.text
        try:
            if isinstance(entry.value, str):
                value: Any = dataset.variable(typed).name
            elif isinstance(entry.value, Mapping):
                value = dict.fromkeys(dataset.names_meant(typed), entry.value[typed])
            else:
                value = tuple(dataset.names_meant(typed))
        except HullfireError as error:
            if folded(typed) in made:
                value = entry.value
            elif option == "exclude":
                continue
            else:
                raise entry.name.refusal(error.text) from None
        yield dataclasses.replace(entry, value=value)
