"""A request as plain words: without its typography, and with its idioms in terms that the grammar knows."""

import re

from homebody.agents.language.requests.describing import ADJECTIVES
from homebody.agents.language.requests.lexicon import vocabulary
from homebody.core.descriptions import COLOURS
from homebody.core.text import fold

_THAT_IS = r"(?:that is|thats|which is|(?:that|which) (?:sits|stands|lies))"
_NEXT_TO = r"(?:next to|beside|by|near|close to)"
_RESTING = r"(?:sitting|standing|lying)"
_CUE = rf"(?:{'|'.join(ADJECTIVES)})"
_IDIOMS = (
    (r"(^|\s)\(?\d\d?[.)] (?=\w)|^ ?[-*\u2022] ", " . "),
    (r"&|\+", " and "),
    (r"->|\u2192", " to "),
    (r"\bw/", "with "),
    (r"([a-z])\1{2,}", r"\1\1"),
    (r"\b(left|right)[- ]?(hand(?![- ]towel)|most)\b", r"\1"),
    (rf"\b(light|bright|deep)[- ](?=(?:{'|'.join(COLOURS)})\b)", "pale "),
    (rf"\b({'|'.join(COLOURS)})[- ]colou?red\b", r"\1"),
    (r"\b(red|white) wine (bottles?)\b", r"\1 \2 of wine"),
    (r"\b(?:nearest|closest) (?:to )?(?=the\b)", "next to "),
    (r"\b(?:f[au]rthest (?:to the |on the )?|(?:on|at|to) the far |(?<=thats )to the |(?<=that is )to the )"
     r"(left|right)\b", r"on the \1"),
    (rf"(?:[,(] ?the one )?{_THAT_IS} ({_CUE})(?:(?: and)?( {_CUE}))?"
     r"(?= ?[,.)]|$| (?:to|on|in|into|onto|and|then)\b)", r" namely the \1\2 one "),
    (rf"[,(] ?the one (?:{_THAT_IS} )?(?=(?:{_NEXT_TO}|on|in)\b)", " thats "),
    (rf"\b(?:{_THAT_IS}(?: {_RESTING})?|{_RESTING}) (?:right |just )?(?={_NEXT_TO}\b)", "thats "),
    (rf"\b(?:{_THAT_IS}(?: {_RESTING})?|standing) (?=(?:on|in)\b)", "thats "),
    (rf"\bright (?={_NEXT_TO}\b)(?<!the right )(?<!far right )", ""),
    (r"\(the ([a-z ]{1,30}) one\)", r" namely the \1 one "),
    (rf", the ({_CUE}(?: {_CUE})?) one(?= ?[,.]|$)", r" namely the \1 one "),
    (r"\bfor (an? |a few |a couple( of)? |one |two |\d+ ?)(sec|second|min|minute|hour|moment)s?\b", ""),
    (r"\b(give|giving) ([a-z ]{1,40}?) a (quick |good )?(rinse|wash|scrub|clean|zap)\b", r"\4 \2"),
    (r"\brun ([a-z ]{1,40}?) under (?=(the |some )?(\w+ )?(tap|faucet|water)\b)", r"rinse \1 under "),
    (r"\bshine (the [a-z ]{0,20}(lamp|light)|a light) on\b", r"turn on \1 and look at"),
    (r"\b(when|once|until|till|after) (it is|its|they are|theyre) (nice and )?"
     r"(hot|warm|cold|cool|chilled|heated|cooked|clean|washed|ready|done|finished)\b", " then "),
    (r"\b(once|after) (the [a-z ]{1,20}?) (is|has been) (heated|chilled|cooled|washed|rinsed|sliced)\b",
     r"get \2 \4 ,"),
    (r"\b(is|are|its|looks|has gone|went) (so |too |really |all |a bit |getting )?"
     r"(dirty|filthy|greasy|sticky|rotten|bad|stale|old|empty|broken|mouldy|moldy)\b", ""),
    (r"\b(you|youve|you have) (heat|wash|chill|cool|clean|cook|warm)ed\b", r"\1 \2"),
    (r"\b(you|youve|you have) (rinse|slice|microwave|nuke)d\b", r"\1 \2"),
    (r"\blet ([a-z ]{1,30}?) (cool|chill|warm|heat|soak)\b", r"\2 \1"),
    (r"\b(take|have|get) an? (\w+ )?look at\b", "look at"),
    (r"\b(light|glow) (of|from) ", "light by "),
    (r"\b(lamps?) light\b", r"\1"),
    (r"\b(lamp|light) (turned|switched) on\b", r"\1"),
    (r"\bon to (?=(look|see|read|examine|inspect|view|check)\b)", "on and "),
    (r"\b(fridge|microwave|cabinet|cupboard|safe) door\b", r"\1"),
    (r"\b(open|close|shut|closing) the door\b", r"\1 it"),
    (r"\b(under|with|in) (the |some )?(running |cold |warm |hot )?(tap water|tap|faucet|water)\b(?! in it)",
     "with the sink"),
    (r"\b(on|in|to|onto|at|from|off) (the )?(edge|centre|center|middle|corner|top|back|seat|arm|foot) of\b",
     r"\1"),
    (r"\b(on|onto) the (left |right |far |other )?(side|end) of\b", r"\1"),
    (r"\b(on the (?:left|right)) side\b", r"\1"),
    (r"\bon the left (?=(on|in)\b)", "on the left , "),  # Nothing was "left on" anything.
    (r"\bin the cent(re|er)\b", "in the middle"),
    (r"\b(cabinet|table|desk|dresser|toilet) ?top\b", r"\1"),
    (r"\b(sink|stove|island) counter\b", "counter"),
    (r"\bshelf (of|in) (the )?(?=fridge|refrigerator|cabinet|cupboard)", ""),
    (r"\b(fridge|refrigerator) shelf\b", r"\1"),
    (r"\b(slice|piece|wedge) (off of|off|from) (?=(the |a |an |my )?"
     r"(apple|bread|loaf|lettuce|potato|tomato))", r"\1 of "),
    (r"[;!?\n:\u2026\u2014]", "."),
)  # fmt: skip
_POSSESSIVE = re.compile(r"\b([^\W\d]+)['\u2019\u02bc]s(?= \w)")
_NO_OWNERS = frozenset({"he", "here", "how", "she", "what", "where", "who", "why"})


def plain_words(sentence: str) -> list[str]:
    """Words, numbers, commas and full stops."""
    text = fold(_POSSESSIVE.sub(_owner, re.sub(r"[^\S\n]+", " ", sentence)))
    for pattern, replacement in _IDIOMS:
        text = re.sub(pattern, replacement, text, flags=re.MULTILINE)
    return re.findall(r"[^\W_]+|[,.]", text)


def _owner(match: re.Match[str]) -> str:
    """Whose watch it is does not matter. The words of "it's" and "let's" are known, and stay."""
    word = match[1].lower()
    return match[0] if word in _NO_OWNERS or word + "s" in vocabulary() else "the"
