"""Stands in for IBM's SpssClient module: the Viewer."""

from pathlib import Path

import host

_IMAGES = {".png": b"\x89PNG", ".jpg": b"\xff\xd8", ".gif": b"GIF8"}


def StartClient():
    host.session.require(host.session.viewer, "StartClient would open a second SPSS")
    host.session.forbid("The Viewer", "procedure", "client")
    host.session.open.add("client")


def StopClient():
    _require_client()
    host.session.open.remove("client")


def GetDesignatedOutputDoc():
    _require_client()
    return _Document()


class _Document:
    def GetOutputItems(self):
        return _Items()

    def CreateImageChartItem(self, fileName, label):
        _require_client()
        path = Path(fileName)
        image = path.read_bytes() if path.is_absolute() and path.is_file() else b""
        host.session.require(image.startswith(_IMAGES[path.suffix]), f"{path} is not an image")
        return {"type": "chart", "title": label, "image": image, "path": fileName}

    def CreateTextItem(self, content):
        _require_client()
        return {"type": "text", "title": "Text", "text": content}


class _Items:
    def GetItemAt(self, index):
        host.session.require(index == 0, "The stand-in offers the root item only")
        return _Root()


class _Root:
    def GetSpecificType(self):
        return _Header()


class _Header:
    def GetChildCount(self):
        return len(host.session.items)

    def InsertChildItem(self, item, index):
        _require_client()
        host.session.require(0 <= index <= len(host.session.items), "No such position")
        host.session.items.insert(index, item)


def _require_client():
    host.session.require("client" in host.session.open, "StartClient comes first")
