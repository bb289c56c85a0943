"""Put the engine's charts into the Viewer."""

from __future__ import annotations

import time
from typing import Any, Sequence

import spss

# Tables reach the Viewer a little after their procedure ends, and charts should follow them.
_SECONDS_FOR_TABLES = 0.2


def has_viewer() -> bool:
    """Not when a Python program drives SPSS: starting the client would open a second SPSS."""
    return not spss.PyInvokeSpss.IsXDriven()


def insert_charts(figures: Sequence[dict[str, Any]]) -> None:
    import SpssClient

    SpssClient.StartClient()
    try:
        time.sleep(_SECONDS_FOR_TABLES)
        document = SpssClient.GetDesignatedOutputDoc()
        root = document.GetOutputItems().GetItemAt(0).GetSpecificType()
        for figure in figures:
            chart = document.CreateImageChartItem(figure["file"], figure["title"])
            root.InsertChildItem(chart, root.GetChildCount())
            if figure["note"]:
                root.InsertChildItem(document.CreateTextItem(figure["note"]), root.GetChildCount())
    finally:
        SpssClient.StopClient()
