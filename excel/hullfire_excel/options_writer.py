"""Write the Options sheet."""

import itertools
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

from hullfire.core.options.declare import PLURAL_KINDS, SECTIONS, Option
from hullfire.data.dataset import Variable
from hullfire_excel import layout
from hullfire_excel.book import HEADER, HEADING, LINK, QUIET, TITLE, WRAPPED, Book
from hullfire_excel.layout import Form
from hullfire_excel.setting_text import as_cell
from hullfire_excel.sheet import LARGEST_NUMBER, Sheet

_LINED = WRAPPED | {"bottom": 1, "bottom_color": "#D9D9D9", "align": "left"}
_ASIDE = _LINED | QUIET
_INPUT = _LINED | {"bg_color": "#FFF9E5", "border": 1, "border_color": "#D9D9D9"}
# In a cell formatted as text, Excel does not turn 1:5 into a time or 98,99 into one number.
_TEXT_INPUT = _INPUT | {"num_format": "@"}
# In digits: together they fill a laptop's screen.
_NAME_WIDTH, _VALUE_WIDTH, _NUMBER_WIDTH, _HELP_WIDTH, _KEY_WIDTH = 31, 28, 14, 72, 21
# Excel's limit for the message of a validation.
_LONGEST_ALERT = 255
# A maximum this high only guards the program, and would clutter the help.
_UNREACHED = 10**9
_LINK_ROW, _HEADER_ROW = 3, 5
_ABOUT_ROLES = "Roles: choose them in the list of variables"
# Empty rows of the list of variables, for names that the user adds.
_SPARE_ROWS = 5
_ROWS_WITHOUT_DATA = 20


def write_options(
    book: Book,
    form: Form,
    values: Mapping[str, Any],
    variables: Sequence[Variable],
    hint: str,
    *,
    beside_data: bool = True,
    roles_first: bool = False,
) -> None:
    """`values` are by option name; the options that it leaves out show their defaults.

    `beside_data` says that the book has the sheet Data.
    """
    given = {layout.ANALYSIS.name: form.analysis.name, layout.VERSION.name: layout.FORMAT, **values}
    values = {option.name: given.get(option.name, option.default) for option in form.options}
    with book.sheet(layout.OPTIONS) as sheet:
        writer = _Writer(book, sheet, form, values, variables)
        writer.write_top(hint)
        if roles_first:
            writer.write_link("Go to the settings", past=len(writer.names))
            writer.write_variables(beside_data=beside_data)
            writer.write_settings()
        else:
            writer.write_link("Go to the list of variables", past=writer.n_setting_rows)
            writer.write_settings()
            writer.write_variables(beside_data=beside_data)


class _Writer:
    def __init__(
        self,
        book: Book,
        sheet: Sheet,
        form: Form,
        values: Mapping[str, Any],
        variables: Sequence[Variable],
    ) -> None:
        self.book, self.sheet, self.form, self.values = book, sheet, form, values
        self.numbers = max(len(form.variable_columns), 1)
        self.widths = [_NAME_WIDTH, _VALUE_WIDTH, *[_NUMBER_WIDTH] * self.numbers]
        self.widths += [_HELP_WIDTH, _KEY_WIDTH]
        self.row = _HEADER_ROW
        self.per_variable = [*form.roles, *form.variable_columns]
        self.sections = self._sections()
        self.n_setting_rows = len(self.sections) + len(form.options)
        self.roles = self._roles(variables)
        self.labels = {variable.name: variable.label for variable in variables}
        self.names = [*self.roles, *[""] * (_SPARE_ROWS if variables else _ROWS_WITHOUT_DATA)]

    def write_top(self, hint: str) -> None:
        book, sheet, form = self.book, self.sheet, self.form
        sheet.hide_gridlines(2)
        sheet.set_landscape()
        sheet.set_tab_color(layout.INPUT_TAB)
        sheet.ignore_errors({"number_stored_as_text": "A1:B1048576"})
        for column, width in enumerate(self.widths):
            sheet.set_column(column, column, width)
        sheet.put(0, 0, f"{form.analysis.title}: options", book.format(TITLE))
        sheet.put(1, 0, f"{form.analysis.summary}.")
        sheet.put(2, 0, hint)

    def write_link(self, text: str, past: int) -> None:
        """To the second list, which follows a header, `past` rows and a gap."""
        header = _HEADER_ROW + past + 3
        # Selecting several rows scrolls the list into view, and not only its header.
        target = f"internal:{layout.OPTIONS}!A{header}:B{header + 10}"
        self.sheet.write_url(_LINK_ROW, 0, target, self.book.format(LINK), text)

    def _sections(self) -> list[tuple[str, list[Option], bool]]:
        """Each one's title and options, and whether they are typed there."""
        about = list(layout.ABOUT_THE_SHEET)
        settings = [own for own in self.form.options if own not in (*self.per_variable, *about)]
        sections = [
            (SECTIONS[section], options, True)
            for section in ("method", "variables", "cases", "output", "file")
            if (options := [option for option in settings if option.section == section])
        ]
        return [*sections, ("This sheet", about, False), (_ABOUT_ROLES, self.per_variable, False)]

    def write_settings(self) -> None:
        self._header(layout.SETTING, layout.VALUE, ["Default"], "Help")
        first = self.row
        for title, options, editable in self.sections:
            self._section(title, options, editable=editable)
        misplaced = "This column only shows the default. Type your value in the yellow cell."
        rule = {"validate": "custom", "value": "=FALSE", "error_message": misplaced}
        self.sheet.data_validation(first, 2, self.row - 1, 2, rule)
        self.row += 1

    def _line(self, cells: Sequence[tuple[object, dict[str, Any]]]) -> None:
        self.sheet.make_room(self.row, *zip((text for text, _ in cells), self.widths, strict=True))
        for column, (value, style) in enumerate(cells):
            self.sheet.put(self.row, column, value, self.book.format(style))
        self.row += 1

    def _padded(self, cells: Sequence[Any], filler: Any) -> list[Any]:
        return [*cells, *[filler] * (self.numbers - len(cells))]

    def _header(self, name: str, value: str, numbers: Sequence[str], help: str) -> None:
        texts = (name, value, *self._padded(numbers, None), help, layout.KEY)
        self._line([(text, HEADER | {"top": 1, "bottom": 1}) for text in texts])

    def _section(self, title: str, options: Sequence[Option], *, editable: bool) -> None:
        self.sheet.set_row(self.row, 24)
        self.sheet.put(self.row, 0, title, self.book.format(HEADING))
        self.row += 1
        for option in options:
            value = None
            if option not in self.per_variable:
                value = as_cell(option, self.values[option.name])
            default = "required" if option.required else as_cell(option, option.default)
            help = self._help(option)
            style = _LINED
            if editable:
                style = _INPUT if self._validate(option) else _TEXT_INPUT
                if option.kind == "named_lists":
                    help += " Put each on a line of its own (Alt+Enter)."
                elif option.kind in PLURAL_KINDS:
                    help += " Separate several with semicolons."
            defaults = self._padded([(default if editable else None, _ASIDE)], (None, _ASIDE))
            self._line(
                [
                    (option.label, _LINED),
                    (value, style),
                    *defaults,
                    (help, _ASIDE),
                    (option.name, _ASIDE),
                ]
            )

    def _help(self, option: Option) -> str:
        help, low, high = self.form.spelling(option.help), option.minimum, option.maximum
        if high is not None and high < _UNREACHED:
            return f"{help} From {low or 0:,} to {high:,}."
        return f"{help} At least {low:,}." if low and low > 1 else help

    def _validate(self, option: Option) -> bool:
        """Give the cell a drop-down list or a range, if its kind has one."""
        rule: dict[str, Any]
        if option.kind in ("flag", "choice"):
            rule = {"validate": "list", "source": list(option.choices or ("yes", "no"))}
        elif option.kind in ("integer", "number"):
            rule = {
                "validate": "integer" if option.kind == "integer" else "decimal",
                "criteria": "between",
                "minimum": -LARGEST_NUMBER if option.minimum is None else option.minimum,
                "maximum": LARGEST_NUMBER if option.maximum is None else option.maximum,
            }
        else:
            return False
        alert = f"This value does not fit. {self._help(option)}"
        rule["error_message"] = textwrap.shorten(alert, _LONGEST_ALERT)
        self.sheet.data_validation(self.row, 1, self.row, 1, rule)
        return True

    def write_variables(self, *, beside_data: bool) -> None:
        form, roles, names = self.form, self.roles, self.names
        self._header(
            layout.VARIABLE, layout.ROLE, [o.label for o in form.variable_columns], "Label"
        )
        first, last = self.row, self.row + len(names) - 1
        # Several roles may be joined by +, so the lists suggest and do not insist.
        offer = {"validate": "list", "show_error": False}
        if beside_data:
            headers = {"source": f"={layout.DATA}!$A$1:$XFD$1"}
            self.sheet.data_validation(first + len(roles), 0, last, 0, offer | headers)
        self.sheet.data_validation(first, 1, last, 1, offer | {"source": self._role_choices()})
        for name in names:
            numbers = [
                ((self.values[o.name] or {}).get(name), _INPUT) for o in form.variable_columns
            ]
            self._line(
                [
                    (name, _LINED if name else _TEXT_INPUT),
                    (" + ".join(roles.get(name, ())), _INPUT),
                    *self._padded(numbers, (None, _ASIDE)),
                    (self.labels.get(name), _ASIDE),
                    (layout.VARIABLE_KEY, _ASIDE),
                ]
            )
        self.row += 1

    def _roles(self, variables: Sequence[Variable]) -> dict[str, list[str]]:
        """Each variable's roles. Those with a role come first, in the order of the analysis."""
        roles: dict[str, list[str]] = {}
        for option in self.form.roles:
            value = self.values[option.name] or ()
            for name in [value] if isinstance(value, str) else value:
                roles.setdefault(name, []).append(option.label)
        return roles | {variable.name: [] for variable in variables if variable.name not in roles}

    def _role_choices(self) -> list[str]:
        special = [role.label for role in self.form.special_roles]
        pairs = map(" + ".join, itertools.combinations(special, 2))
        return [*(role.label for role in self.form.roles), *pairs]
