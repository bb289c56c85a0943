"""Read .sav and .zsav files."""

from pathlib import Path

import numpy as np
import pyreadstat

from hullfire.data.dataset import Dataset, Variable
from hullfire.options.reading import ReadOptions
from hullfire_spss.sav_dictionary import read_dictionary


def read(path: Path, options: ReadOptions) -> Dataset:
    dictionary = read_dictionary(path)
    columns, meta = pyreadstat.read_sav(path, output_format="dict", disable_datetime_conversion=True)
    variables = []
    for name, cells in columns.items():
        label = meta.column_names_to_labels[name] or ""
        if meta.readstat_variable_types[name] == "string":
            variables.append(Variable(name, np.array(cells, object), "text", label))
        else:
            labels = meta.variable_value_labels.get(name, {})
            variables.append(Variable(name, np.array(cells, float), "number", label, labels))
    numeric = [variable.name for variable in variables if variable.kind != "text"]
    weight = dict(zip(dictionary.numeric_slots, numeric)).get(dictionary.weight_slot)
    return Dataset(tuple(variables), path, weight=weight)
