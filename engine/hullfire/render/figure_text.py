"""Measure and wrap the text of a figure, without asking for a font."""

import string
import textwrap

from rich.cells import cell_len

from hullfire.render.letters import printable

# Widths in Arial, in font sizes and rounded up. Other letters count as a digit, Chinese as two.
_DIGIT = 0.57
_WIDTHS = (
    dict.fromkeys(string.ascii_uppercase, 0.74)
    | dict.fromkeys("Iijl'ft.,:;!/ ", 0.29)
    | dict.fromkeys("r()-", 0.35)
    | dict.fromkeys("mwMW%…", 0.9)
)


def text_width(text: str) -> float:
    """About how many times its font size a line of text is wide."""
    return sum(_WIDTHS.get(letter) or _DIGIT * cell_len(letter) for letter in text)


def wrapped(text: str, width: int, most_lines: int) -> list[str]:
    """Lines of about `width` letters. Too long a text loses its middle, since questionnaire items
    often differ at the end only.
    """
    # In a PDF, matplotlib lets a mark of direction swallow the space beside it.
    text = " ".join(printable(text).replace("\u2068", "").replace("\u2069", "").split())
    # Fewer letters fit if they are wider than 0.6 font sizes on average, as capitals are.
    width = max(round(width * min(0.6 * len(text) / (text_width(text) or 1), 1)), 4)
    lines = textwrap.wrap(text, width)
    if len(lines) <= most_lines:
        return lines
    if most_lines == 1:
        return [f"{text[: width // 2]}…{text[1 - width // 2 :]}"]
    return [*lines[: most_lines - 1], f"…{text[1 - width :].split(' ', 1)[-1]}"]
