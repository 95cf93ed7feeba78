"""Other ways to say what the table of phrases knows. In a pattern, # is an expression."""

from __future__ import annotations

import re
from functools import lru_cache

_LIES_IN = "(?:(?:also|all|both) )*(?:lies?|sits?|lives?|stays?|(?:is|are) contained) (?:in|inside|within)"
_BALL = "(?:the (?:closed )?(?:euclidean )?(?:unit )?(?:euclidean )?ball)"
_FUNCTION = "(?:regulari[sz]er|functions?|loss(?:es)?|map|objective)"
_ALL_GRADIENTS = "(?:the (?:euclidean )?norms? of )?(?:all (?:of )?(?:the )?|every )(?:sub)?gradients?"

_TABLE = [
    (r"((?:sub)?gradient|minimi[sz]er) (#) (?=of # (?:at|over|on) #)", r"\2 being \1 "),
    (
        r"(#) and (#) (be|are|denote) the (?:euclidean )?projections of (#) and (#) (on ?to #)",
        r"\1 \3 the projection of \4 \6 and \2 \3 the projection of \5 \6",
    ),
    (r"((?:points?|vectors?|elements?) #) (?:of|from) (?=#)", r"\1 being contained in "),
    (f"{_LIES_IN} (?={_BALL})", "are inside "),
    (f"contained in (?={_BALL})", "inside "),
    (rf"({_FUNCTION} #) , (?=# - (?:strongly|smooth|lipschitz))", r"\1 being "),
    (
        r"(?:attains|achieves|reaches) (?:its|a) (?:global )?minimum at(?: (?:a|the|some) point)?(?= [§¶])",
        "with minimiser",
    ),
    (r"(?:does not|do not|never) exceeds?(?: the (?:positive )?(?:constant|number))?(?= [§¶])", "is at most"),
    (r"whose (?:euclidean )?norms? (?:is|are) (?=at most|bounded by)", "and "),
    (r", any two points of which are (?:at|within) (?:a )?distance", "of diameter"),
    (r", and any two of its points are (?:at|within) (?:a )?(euclidean |)distance", r"of \1diameter"),
    (r"([§¶]\d+) (?:all|both) (?=have norm)", r"\1 "),
    (r"(?:(?<=, )|(?<=and ))(#) (?=the (?:euclidean )?(?:projection|nearest point map))", r"\1 is "),
    (r"(?:, )?(?:and )?(?:is )?minimi[sz]ed (?:(?:over|on) # )?at(?= §)", "with minimiser"),
    (r"(?<!almost )no (#) (?:exceeds|is (?:larger|greater|bigger|longer) than)(?= §)", r"\1 is at most"),
    (
        r"no two points (?:of|in) (#) are (?:more|further|farther) than (#) apart",
        r"\1 has diameter at most \2",
    ),
    (r"(is|are) , (moreover|in addition|furthermore|also) ,", r"\1 \2"),
    (r"no (?:\w+ )?(#) has (?:a )?norm (?:larger|greater|bigger|more) than", r"\1 has norm at most"),
    (
        r", (?:and no two of its|no two of whose) points are (?:more|further|farther) than (#) apart",
        r"of diameter at most \1",
    ),
    (r"none of (?:them|which) (?:is |are )?negative", "nonnegative"),
    (r"^(#) gradient is (?:assumed to be )?(?=(?:# - )?lipschitz)", r"\1 has gradient "),
    (r"abbreviate (#) (?:to|as|by) (#)", r"write \2 for \1"),
    (r", whose (?=step ?size)", "; the "),
    (r"none of the (#) (?:is|are) negative", r"\1 is nonnegative"),
    (r"none of the (#) (?:exceeds|is (?:larger|greater|bigger|longer) than)(?= §)", r"\1 is at most"),
    (r"(?:each|all|both) of them (?:is|are)", "they are"),
    (r"^be (¶\d+) (?=an? )", r"let \1 be "),
    (r"of class #", "and differentiable"),
    (r"(?:, )?whose gradient", "and its gradient"),
    (r"(?:^|(?<=and )|being )an? \w+ means(?: that)?(?= ¶)", "assume"),
    (r"(assume|suppose)[^§¶]{0,40} , for some (?:constant )?(¶\d+) ,", r"\1 \2 and"),
    (r"for (th(?:is|at)) norm", r"in \1 norm"),
    (r"the ((?:sub)?gradients?) of (#) (?=(?:have|has|are|is) (?:norm|bounded))", r"\2 has \1 "),
    (
        rf"(#) (?:is|be) an? (?:upper )?bound (?:on|for) {_ALL_GRADIENTS}(?= [.,;])",
        r"suppose the losses have gradients bounded by \1",
    ),
    (
        r"^(?:(?:standing|our|the|main) )?(?:assumptions|hypotheses) (?:[^:§¶]{0,20}|, p \S+ §\d+ ): ",
        "assume ",
    ),
]
_REWORDINGS = [(re.compile("(?<![^ ])" + old.replace("#", r"§\d+")), new) for old, new in _TABLE]


@lru_cache(maxsize=1024)
def reworded(code: str) -> str:
    for pattern, replacement in _REWORDINGS:
        code = pattern.sub(replacement, code)
    return code
