"""Text as people type it, made plain."""

import unicodedata

_APOSTROPHES = dict.fromkeys(map(ord, "'`\u00b4\u2018\u2019\u02bc\uff07"))


def fold(text: str) -> str:
    """Lower case, without apostrophes, accents, invisible characters or typographic variants."""
    plain = unicodedata.normalize("NFKD", text.translate(_APOSTROPHES)).casefold()
    return "".join(letter for letter in plain if unicodedata.category(letter) not in ("Mn", "Cf"))
