"""Installed fonts that can show a figure's text."""

from matplotlib import font_manager

# Journals ask for one of the first two; the third has the same shapes.
_PREFERRED = ("Arial", "Helvetica", "Liberation Sans")
_BUNDLED = "DejaVu Sans"


def families_for(text: str) -> tuple[list[str], str]:
    """Font families to try in turn, and the characters that none of them has."""
    installed = {entry.name for entry in font_manager.fontManager.ttflist}
    families = [*[name for name in _PREFERRED if name in installed][:1], _BUNDLED]
    missing = {letter for letter in text if letter.isprintable() and not letter.isascii()}
    # "Last Resort" has a box for every character.
    others = (name for name in installed if "lastresort" not in name.replace(" ", "").lower())
    for name in [*families, *sorted(others, key=lambda name: ("Sans" not in name, name))]:
        if not missing:
            break
        found = _characters(name, missing)
        missing -= found
        if found and name not in families:
            families.append(name)
    return families, "".join(sorted(missing))


def _characters(family: str, wanted: set[str]) -> set[str]:
    try:
        font = font_manager.get_font(
            font_manager.findfont(font_manager.FontProperties(family=[family]))
        )
    except (OSError, RuntimeError):
        return set()
    return {letter for letter in wanted if font.get_char_index(ord(letter))}
