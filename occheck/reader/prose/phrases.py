"""The phrases that sentences are read by. In a pattern, # is an expression and @ is any formula."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Enum
from functools import cache
from typing import NamedTuple


class Mood(Enum):
    """What a sentence does with a formula."""

    PLAIN = "plain"  # nothing says
    LET = "let"  # introduces its symbols afresh
    DEFINE = "define"  # the same, but only definitions and declarations are given
    ASSUME = "assume"
    WHERE = "where"
    IF = "if"
    SET = "set"  # specialises a symbol
    WITH = "with"  # gives or recalls, as the formula's shape suggests
    RUN = "run"  # describes a method
    ASSERT = "assert"
    SINCE = "since"
    EACH = "each"  # binds a variable, or restricts one
    SOME = "some"
    GOAL = "goal"
    RESTATE = "restate"  # spells out the property just given


FRESH = (Mood.LET, Mood.DEFINE)
GIVING = (Mood.LET, Mood.ASSUME, Mood.WHERE, Mood.IF)  # any relation is a hypothesis
NAMING = (Mood.DEFINE, Mood.SET, Mood.WITH, Mood.RUN)  # a definition or a declaration is

_ORDINAL = "(?:first|second|third|fourth|last|final|previous|above)"
_SHOW = "(?:show|prove|establish|verify|check|argue|ensure)"
CUES = {
    "(?:let(?: us|'s|’s| me| it)|if and only if|with (?:equality|probability)|for (?:example|instance|short))": None,
    f"(?:wants?|needs?|wish|remains|enough|suffices|sufficient|aim|goal is|like|try|hope) to {_SHOW}": Mood.GOAL,
    f"(?:we (?:will|shall|must)|we'll) (?:now |first |later )?(?:{_SHOW}|see) that": Mood.GOAL,
    "(?:we (?:will|shall|must)|we'll) (?:now |first |later )?(?:show|prove)|^(?:in order )?to (?:show|prove)": Mood.GOAL,
    f"where (?:in )?(?:the {_ORDINAL}|we (?:have )?(?:use|appl)\\w*)|where(?= ¶\\d+ (?:follows|holds|by))": Mood.ASSERT,
    "by (?:our |the )?(?:assumption|hypothesis|convention)|we (?:adopt|use) the convention": Mood.ASSUME,
    "we (?:have )?(?:used?|appl(?:y|ied))(?= (?:that |the (?:fact|bound|inequality) (?:that )?)?¶)|follows? from|due to": Mood.ASSERT,
    "by (?:letting|setting|choosing|taking|picking)": Mood.SET,
    "let|fix": Mood.LET,
    "assum(?:e|es|ing)|suppos(?:e|ing)|(?:is |are )?assumed to|we require|provided|as long as": Mood.ASSUME,
    "(?:is|are|be) (?:defined|updated|initiali[sz]ed|chosen|set)(?: as| by| to| via)?": Mood.RUN,
    "(?:we )?can (?:then |also |now )?(?:re ?)?write|(?:can|may) (?:also )?be (?:re ?)?(?:written|expressed)": Mood.ASSERT,
    "define|defining|denote|denoting|notation|introduce": Mood.DEFINE,
    "where|wherein": Mood.WHERE,
    "if we (?:can|could) (?:show|prove) that|if|when|whenever|in (?:the )?cases?(?: that| where| when)?|^case(?: \\w+)?": Mood.IF,
    "set|setting|choose|choosing|take|taking|pick|picking|put|putting|letting|write|writing|select": Mood.SET,
    "with|given|here|consider|plugging(?: in)?|substituting|using|there (?:are|is)(?= (?:\\w+ )?[§¶])": Mood.WITH,
    "updates? (?:\\w+ ){0,6}?(?:by|as|via|according to)|(?:^|(?<=we )|(?<=and ))update|updates(?= [§¶])": Mood.RUN,
    "runs?|repeat|picks|plays?|chooses|selects|predicts|computes|outputs?|returns?|moves to|sets|find(?= §)": Mood.RUN,
    "(?:start(?:s|ing)?|begin(?:s|ning)?) (?:from|at|with)|initiali[sz]\\w+|initially|input|receives?|observes": Mood.RUN,
    "reveals|revealed|(?:algorithm|method|iteration|rule|iterates|recursion) (?:is|are)(?= :? ?¶)": Mood.RUN,
    "for some|there exists?|there (?:is|are)(?= an? | some )": Mood.SOME,
    "since|because|(?:^|(?<=, )|(?<=\\( ))as(?= [§¶])|the fact that": Mood.SINCE,
    "then|hence|thus|therefore|so|consequently|whence|it follows|in particular|finally(?= ,? ?¶)|⟹|⟺": Mood.ASSERT,
    "we (?:\\w+ )?(?:get|obtain|find|see|know|conclude|deduce|arrive|claim)|(?:and|to) (?:get|obtain)": Mood.ASSERT,
    "gives?|yields?|shows?|impl(?:y|ies)|becomes|(?:simplifies|reduces) to|reads|says|leads? to|results? in|means|leaves?|note that": Mood.ASSERT,
    "observe that|notice that|(?:^|(?<=, ))(?:by|from(?! [§¶]))|rearranging|summing|combining|expanding": Mood.ASSERT,
    "that is(?= ,)|ie|in other words|meaning|namely|equivalently": Mood.RESTATE,
}
# These assert only where nothing is being assumed: "suppose that we have ...".
HOLDS = "(?:we|one) (?:\\w+ )?(?:have|has)|satisf(?:y|ies|ying)|holds?|guarantees?|achieves|attains"
QUANTIFIER = "(?:for |in |at |on )?(?:all|any|every|each)|(?:in|at) (?:round|time|step|iteration)|for"
RESTRICTION = "such that|st|satisfying|subject to|(?<!, )so that"
COPULA = (
    "(?:which |that |who )?(?:is|are|be|being)(?: also| both| all| then)?|denotes?|stands for|whose|has|to be"
)

_MINIMUM = "(?:(?:global |unique )?(?:minimi[sz]er|optimi[sz]er|optimum)|optimal (?:point|solution|decision))"
_AT_MOST = "(?:at most|(?:upper )?bounded(?: above)? by|no (?:more|larger|greater) than|less than)"
_LIPSCHITZ = "lipschitz(?: continuous)?"
TRAITS = {
    "not (?:necessarily |assumed (?:to be )?)?convex|non ?convex|need not be convex": "not convex",
    "(?:not (?:necessarily )?|non )(?:differentiable|smooth|closed|bounded|unique|lipschitz)|or not": "nothing",
    f"(?:its |the |a )?gradients? (?:is |are )?(?:# - )?{_LIPSCHITZ}|(?:# - )?{_LIPSCHITZ} gradients?": "smooth",
    "(?:# - )?strongly(?: convex)?": "strongly convex",
    f"(?:# - )?{_LIPSCHITZ}": "Lipschitz",
    "(?:# - )?(?:strongly )?smooth": "smooth",
    f"(?:sub)?gradients? (?:norms? )?(?:is |are )?{_AT_MOST} @|# - bounded": "bounded by",
    "(?:with |and )?(?:an? |the )?(?:lipschitz |smoothness )?(?:constant|parameter|modulus|coefficient) @": "constant",
    "(?:strictly )?convex": "convex",
    "concave": "concave",
    "linear": "linear",
    "twice (?:continuously )?differentiable": "twice differentiable",
    "(?:continuously )?differentiable": "differentiable",
    "continuous": "continuous",
    f"(?:of |with |has )?(?:an? )?(?:euclidean )?diameter (?:is )?{_AT_MOST} @": "diameter at most",
    f"the (?:euclidean )?diameter of # (?:is |be )?{_AT_MOST} @": "diameter of at most",
    "(?:an? |the )?(?:upper )?bound (?:on|for) the (?:euclidean )?diameter(?: of #)?": "bounds diameter",
    "(?:of |with |has )?(?:euclidean )?diameter @": "has diameter",
    "(?:the|its) (?:euclidean )?diameter(?: of (?:the set )?#)?": "diameter",
    "(?:an? |the )?(?:upper )?bound (?:on|for) (?:the )?(?:\\w+ )?#": "bounds",
    f"{_AT_MOST} #": "at most",
    "compact": "compact",
    "closed(?! form)": "closed",
    "bounded": "bounded",
    "non ?empty": "nonempty",
    "(?:euclidean |orthogonal )?projection of # on ?to (?:the set )?#": "projection of",
    "(?:euclidean |orthogonal )?projection(?: operator| map)?(?: on ?(?:to)? (?:the set )?#)?": "projection",
    f"{_MINIMUM}(?: (?:of|for) #)?|(?:that |which )?minimi[sz]es? #": "minimiser",
    "best (?:fixed )?(?:point|decision|action|strategy|comparator)(?: in hindsight)?": "minimiser",
    "subgradient of # at #": "subgradient of",
    "gradient of # at #": "gradient of",
    "uniform distribution": "uniform",
    "(?:outputs?|returns?)(?: :)?(?: an?| the)?(?: point| vector)?(?= §)": "output",
    "(?:on|over) the (?:probability |unit |standard )?simplex": "over the simplex",
    "(?:# - )?(?:probability |unit |standard )?simplex": "simplex",
    "probability (?:distribution|vector)s?|distributions?(?= over| §\\d+ over)": "distribution",
    "(?:euclidean )?unit ball": "unit ball",
    "(?:with respect to|wrt(?: to)?|in|under) the (?:usual |standard )?euclidean norm": "in the Euclidean norm",
    "(?:with respect to|wrt(?: to)?|in) (?:some|an?|any|an arbitrary|the same|this|that) norm(?! §)": "in a norm",
    "(?:usual |standard )?euclidean norm|(?<=the )§\\d+ (?:- )?norm(?= [.,] | $)": "Euclidean norm",
    "(?:with (?:its )?)?dual(?: norm)?(?: of #| #)?": "nothing",
    "(?:with respect to|wrt(?: to)?|over|on|in|under)(?: the| an?| some| any| all of)?"
    "(?: norm| (?:convex )?(?:set|domain))? #(?! - simplex)(?: -)?(?: norm)?": "relative to",
    "(?:taking |takes? |with )?values in #|(?:lies?|lying|belongs?|contained) (?:in|to) #": "values in",
    "norm": "norm",
    "(?:with )?(?:strictly )?positive(?: coordinates| entries)?(?! semi| definite)": "positive",
    "(?:with )?non ?negative(?: coordinates| entries)?": "nonnegative",
    "integers?|natural numbers?|whole numbers?": "integer",
    "real(?: numbers?)?|reals|scalars?": "real",
    "unit vectors?": "unit vector",
    "non ?increasing|decreasing": "nonincreasing",
    "non ?decreasing|increasing": "nondecreasing",
    "some (?:\\w+ )?constant|(?:universal|absolute|suitable|normali[sz]\\w+) (?:constant|factor)": "unknown",
    "(?:max(?:imum)? |total )?number of (?:rounds|iterations|steps)|(?:time )?horizon": "horizon",
    "number of (?:experts|actions|arms)|dimension": "dimension",
    "step ?sizes?|learning (?:rates?|parameter)": "step size",
    "(?:loss|cost|objective) functions?|loss(?:es)?(?! vector)|costs?|objective": "loss",
    "regulari[sz](?:er|ation function)|mirror map|functions?": "function",
    "(?:(?<=convex )|(?<=the )|(?<=a )|(?<=ed )|(?<=empty )|(?<=compact )|(?<=any ))(?:sub)?sets?(?: of §\\d+)?": "set",
    "(?:decision|feasible|constraint|action) (?:set|space|region)|domain|body": "set",
    "(?:sequence of )?(?:iterates|updated points?)|(?:generated|produced|computed|played|output) by": "iterates",
    "(?:loss )?vectors?|points?|iterate": "vector",
    "(?:standard |canonical )basis(?: vectors?)?|with respect to|in (?:its|the) first (?:argument|variable)": "nothing",
}
NOUNS = ("horizon", "dimension", "step size", "loss", "function", "set", "vector", "iterates")
MODIFIERS = ("relative to", "constant", "in the Euclidean norm", "in a norm", "over the simplex")
COUNTED = {"rounds|iterations|steps|time ?steps": "horizon", "(?:` )?(?:experts|actions|arms)": "dimension"}

# Words that say nothing about the value of a symbol.
HARMLESS = frozenset(
    [
        "a",
        "an",
        "the",
        "any",
        "some",
        "its",
        "our",
        "their",
        "this",
        "these",
        "those",
        "two",
        "three",
        "arbitrary",
        "arbitrarily",
        "fixed",
        "given",
        "general",
        "generic",
        "another",
        "other",
        "further",
        "such",
        "same",
        "both",
        "also",
        "now",
        "again",
        "always",
        "just",
        "only",
        "simply",
        "then",
        "still",
        "usual",
        "so",
        "called",
        "parameter",
        "parameters",
        "constant",
        "constants",
        "number",
        "numbers",
        "value",
        "values",
        "sequence",
        "sequences",
        "family",
        "collection",
        "comparator",
        "competitor",
        "benchmark",
        "reference",
        "decision",
        "decisions",
        "action",
        "actions",
        "prediction",
        "predictions",
        "weight",
        "weights",
        "element",
        "elements",
        "member",
        "hint",
        "hints",
        "guess",
        "direction",
        "label",
        "labels",
        "example",
        "examples",
        "data",
        "round",
        "rounds",
        "index",
        "time",
        "expert",
        "experts",
        "coordinate",
        "coordinates",
        "entry",
        "entries",
        "initial",
        "starting",
        "first",
        "start",
        "tuning",
        "regularisation",
        "regularization",
        "deterministic",
        "known",
        "unknown",
        "chosen",
        "revealed",
        "played",
        "defined",
        "valued",
        "proper",
        "natural",
        "logarithm",
        "hessian",
        "bregman",
        "divergence",
        "regret",
        "margin",
        "radius",
        "modulus",
        "tolerance",
        "accuracy",
        "finite",
        "dimensional",
        "possibly",
        "adaptive",
        "adversarial",
        "adversarially",
        "ties",
        "broken",
        "as",
        "follows",
        "following",
        "above",
        "below",
        "before",
        "at",
        "most",
        "least",
    ]
)
# Words that do, in a way that no phrase above has caught.
CONSTRAINING = re.compile(
    r"orthogonal|orthonormal|perpendicular|parallel|sufficiently|enough|small|large|symmetric|definite|independent|"
    r"random|unbiased|iid|stationary|interior|boundary|normali[sz]ed|separable|realizable|realisable|affine|quadratic|"
    r"monotone|sorted|distinct|equal|identical|zero|nonzero|vanish\w*|sums?|average|mean|between|even|odd|binary|"
    r"maximi[sz]\w+|minimi[sz]\w+|optimal|best|closest|nearest|leader|exp|coercive|homogeneous|centred|centered|"
    r"legendre|barrier|contains?|origin|cone|subspace|ball|polytope|interval|generated|produced|tuned|satisf\w+"
)
PREPOSITIONS = frozenset(
    [
        "of",
        "in",
        "on",
        "onto",
        "into",
        "at",
        "for",
        "from",
        "to",
        "by",
        "with",
        "over",
        "under",
        "before",
        "after",
        "that",
        "which",
        "about",
        "against",
    ]
)


class Phrase(NamedTuple):
    kind: (
        str  # "cue", "trait", "counted", "holds", "quantifier", "restriction", "copula", "formula" or "word"
    )
    meaning: Mood | str | None
    text: str
    places: tuple[int, ...]  # where in the sentence the formulas that it takes stand


@cache
def _table() -> tuple[re.Pattern[str], list[tuple[str, Mood | str | None]]]:
    rows: list[tuple[str, str, Mood | str | None]] = [
        *((pattern, "trait", name) for pattern, name in TRAITS.items()),
        *((f"@ (?:{pattern})", "counted", name) for pattern, name in COUNTED.items()),
        (RESTRICTION, "restriction", None),
        *((pattern, "cue", mood) for pattern, mood in CUES.items()),
        (HOLDS, "holds", None),
        (QUANTIFIER, "quantifier", None),
        (COPULA, "copula", None),
        ("@", "formula", None),
        (r"\S+", "word", None),
    ]
    choices = "|".join(f"({pattern}) " for pattern, _, _ in rows)
    return re.compile(choices.replace("#", r"§\d+").replace("@", r"[§¶]\d+")), [row[1:] for row in rows]


def phrases(code: str) -> Iterator[Phrase]:
    pattern, meanings = _table()
    for match in pattern.finditer(code):
        assert match.lastindex is not None
        text = match[match.lastindex]
        yield Phrase(*meanings[match.lastindex - 1], text, tuple(map(int, re.findall(r"[§¶](\d+)", text))))
