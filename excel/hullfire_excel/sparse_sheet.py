"""Close the gaps between a sheet's rows, since calamine takes memory for every cell in them."""

import io
import re
import zipfile

_ADDRESS = re.compile(rb"""(<(?:\w+:)?(?:row|c)\b[^<>]*? r=["'][A-Z]*)(\d+)""")
_UNNUMBERED_ROW = re.compile(rb"<(?:\w+:)?row\b(?![^<>]* r=)")


def without_gaps(archive: zipfile.ZipFile, member: str) -> tuple[io.BytesIO, list[int]] | None:
    """A copy of the workbook, and the true position of each of the sheet's rows in it."""
    xml = archive.read(member)
    if _UNNUMBERED_ROW.search(xml):
        return None
    numbers = sorted({int(found[2]) for found in _ADDRESS.finditer(xml)})
    new = {number: b"%d" % at for at, number in enumerate(numbers, 1)}
    xml = _ADDRESS.sub(lambda found: found[1] + new[int(found[2])], xml)
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as packed:
        packed.writestr(member, xml)
        for name in set(archive.namelist()) - {member}:
            packed.writestr(name, b"" if "worksheets/" in name else archive.read(name))
    copy.seek(0)
    return copy, [number - 1 for number in numbers]
