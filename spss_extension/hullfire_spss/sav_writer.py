"""Write the input and an analysis's saved variables as a .sav file."""

from pathlib import Path

import pandas as pd
import pyreadstat

from hullfire.reports.model import Outcome


def write(outcome: Outcome, path: Path) -> list[str]:
    columns = [*outcome.findings.basis.dataset.variables, *outcome.findings.saved]
    frame = pd.DataFrame({column.name: column.values for column in columns})
    pyreadstat.write_sav(frame, path, column_labels=[column.label for column in columns])
    return []
