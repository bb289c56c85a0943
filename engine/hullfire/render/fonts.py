"""Installed fonts that can show a figure's text."""

from matplotlib import font_manager

# Journals ask for one of the first two; the third has the same shapes.
_PREFERRED = ("Arial", "Helvetica", "Liberation Sans")
_BUNDLED = "DejaVu Sans"


def families_for(text: str) -> tuple[list[str], str]:
    """Font families to try in turn, and the characters that none of them has."""
    # matplotlib logs a warning for a family without a regular face.
    files = {
        entry.name: entry.fname
        for entry in font_manager.fontManager.ttflist
        if entry.style == "normal" and entry.weight in (400, "normal")
    }
    families = [*[name for name in _PREFERRED if name in files][:1], _BUNDLED]
    missing = {letter for letter in text if letter.isprintable() and not letter.isascii()}
    # "Last Resort" has a box for every character.
    others = (name for name in files if "lastresort" not in name.replace(" ", "").lower())
    for name in [*families, *sorted(others, key=lambda name: ("Sans" not in name, name))]:
        if not missing:
            break
        found = _characters(files[name], missing)
        missing -= found
        if found and name not in families:
            families.append(name)
    return families, "".join(sorted(missing))


def _characters(file: str, wanted: set[str]) -> set[str]:
    try:
        font = font_manager.get_font(file)
    except (OSError, RuntimeError):
        # matplotlib's list of fonts outlives a font that is uninstalled.
        return set()
    return {letter for letter in wanted if font.get_char_index(ord(letter))}
