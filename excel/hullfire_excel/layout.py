"""The Options sheet's format: what its writer and its reader agree on."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from hullfire.core.analysis import Analysis
from hullfire.core.names import folded
from hullfire.core.options.declare import ROLE_KINDS, Option
from hullfire.core.options.reading import ReadOptions
from hullfire.core.options.writing import WriteOptions
from hullfire.core.wording import Setting, Spelling

FORMAT = 1
"""Raise it when an older release would misread a new sheet. Older formats stay readable."""

OPTIONS, DATA, CODEBOOK = "Options", "Data", "Codebook"
SETTING, VALUE, KEY, VARIABLE, ROLE = "Setting", "Value", "Key", "Variable", "Role"
VARIABLE_KEY = "variable"
INPUT_TAB = "#FFD966"
"""The colour of the tabs of the three sheets that a run reads."""

CODEBOOK_HEADER = (VARIABLE, "Property", "Code", "Text")
LABEL, VALUE_LABEL, TYPE, SWITCH, NOTE, PROBLEM = (
    "label",
    "value label",
    "type",
    "switched on as",
    "note",
    "problem",
)
MEASURE, SKIPPED_ROW = "measure", "skipped row"
ROW_NUMBERS = "row numbers"
"""The type of the column that says where each row of the data came from."""

NUMERIC = "numeric"
"""It says how to read variables of any role, so it is typed as a setting."""

ANALYSIS = Option(
    "analysis",
    "text",
    "Analysis",
    "The analysis that this sheet runs. For another one, make a new template.",
    "file",
    None,
)
VERSION = Option(
    "format",
    "integer",
    "Format version",
    "Tells later releases of hullfire how to read this sheet. Leave it as it is.",
    "file",
    1,
    minimum=1,
)
DATA_FILE = Option(
    "data_file",
    "text",
    "Data file",
    f"Leave it empty to analyse the sheet {DATA} of this workbook. Or name an SPSS, spreadsheet, "
    "text or R data file in this workbook's folder, or give its whole path.",
    "file",
    None,
)
DATA_TRAIL = Option(
    "data_trail",
    "text",
    "Way to the data file",
    "Leads to a data file in another folder, on the computer that has it, without showing the "
    "folders' names. Leave it as it is.",
    "file",
    None,
)
ABOUT_THE_SHEET = (ANALYSIS, VERSION, DATA_TRAIL)
"""The settings that hullfire fills in."""


@dataclass(frozen=True)
class Form:
    """All that the sheet of one analysis offers."""

    analysis: Analysis

    @property
    def options(self) -> tuple[Option, ...]:
        declared = (*self.analysis.options.declared(), *WriteOptions.declared())
        return (*declared, DATA_FILE, *ReadOptions.declared(), *ABOUT_THE_SHEET)

    @property
    def roles(self) -> list[Option]:
        """The options that are chosen beside a variable's name."""
        return [own for own in self.options if own.kind in ROLE_KINDS and own.name != NUMERIC]

    @property
    def variable_columns(self) -> list[Option]:
        """The options that have a column in the list of variables."""
        return [option for option in self.options if option.kind == "number_per_variable"]

    @property
    def main_role(self) -> Option:
        """The role of the variables that are analysed, such as the predictors."""
        return next(role for role in self.roles if role.kind == "variables" and role.default != ())

    @property
    def special_roles(self) -> list[Option]:
        """The roles that mark some of the main role's variables, such as the controls."""
        marks = (role for role in self.roles if role.section == "variables" and role.default == ())
        return [role for role in marks if role.name != "exclude"]

    def made_variables(self, settings: Mapping[str, Any]) -> set[str]:
        """The folded names that these settings define, such as those of scales and products."""
        defining = (own for own in self.options if own.kind in ("named_lists", "texts"))
        return {folded(name) for own in defining for name in settings.get(own.name) or ()}

    @property
    def spelling(self) -> Spelling:
        labels = {option.name: option.label for option in self.options}
        return _Labels(labels, " = ", "yes", "no", "")


class _Labels(Spelling):
    def option(self, name: str, value: Setting = None) -> str:
        return f"“{super().option(name, value)}”"
