"""Stand-ins for the characters that a console's encoding lacks."""

import codecs
import unicodedata

ERRORS = "hullfire"
"""The name of the error handler that writes the stand-ins."""
_PLAIN = {
    "–": "-",
    "—": "-",
    "−": "-",
    "×": "x",
    "±": "+/-",
    "≥": ">=",
    "≤": "<=",
    "‘": "'",
    "’": "'",
    "“": '"',
    "”": '"',
    "β": "beta",
    "χ": "chi",
}


def encodable(text: str, encoding: str) -> str:
    return text.encode(encoding, ERRORS).decode(encoding)


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    letter = error.object[error.start]
    bare = unicodedata.normalize("NFKD", letter).encode("ascii", "ignore").decode()
    return _PLAIN.get(letter) or bare or "?", error.start + 1


codecs.register_error(ERRORS, _stand_in)
