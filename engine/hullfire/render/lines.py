"""Break text into lines by its width in a terminal, where a Chinese character counts twice."""

import re

from rich.cells import cell_len, chop_cells

# Any space but those inside "R² = .52", "95% CI [.44, .57]" and "F(2, 447)".
_BREAK = re.compile(r"(?<! [=<>])(?<!\bCI) (?![=<>] |CI\b|(?<=\d, )-?[\d.,]+[\])])")


def wrap(text: str, width: int, hanging: int = 0) -> list[str]:
    """Lines after the first are indented by `hanging`."""
    if cell_len(text) <= width:
        return [text.strip()] * bool(text.strip())
    indent = " " * hanging
    lines: list[str] = []
    for phrase in filter(None, _BREAK.split(text.strip())):
        for word in [phrase] if cell_len(phrase) <= width - hanging else phrase.split():
            if lines and cell_len(f"{lines[-1]} {word}") <= width:
                lines[-1] += f" {word}"
            elif not lines and cell_len(word) <= width:
                lines.append(word)
            else:
                for piece in chop_cells(word, width - hanging):
                    lines.append(indent * bool(lines) + piece)
    return lines
