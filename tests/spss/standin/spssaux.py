"""Stands in for IBM's spssaux module."""

import os
import re

import host


def getDatasetInfo(Info="Data"):
    session = host.session
    session.forbid("getDatasetInfo, which submits syntax,", "cursor", "procedure", "data step")
    session.require(Info in ("Data", "Filter"), f"The stand-in has no information on {Info}")
    if Info == "Data":
        return session.source.replace("\\", "/") or "DataSet1"
    if not session.filter:
        return ""
    label = session.variable(session.filter)["label"]
    return label if label and session.tvars.upper() == "LABELS" else session.filter


class FileHandles:
    def resolve(self, filespec):
        first, *rest = re.split(r"[\\/]", filespec)
        return os.sep.join([host.session.handles.get(first.lower(), first), *rest])  # noqa: PTH118
