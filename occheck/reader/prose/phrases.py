"""The phrases that sentences are read by. In a pattern, # is an expression and @ is any formula."""

from __future__ import annotations

import re
from enum import Enum
from functools import cache, lru_cache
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
INTRODUCING = (*GIVING, *NAMING)

_ORDINAL = "(?:first|second|third|fourth|last|final|previous|above)"
_SHOW = "(?:show|prove|establish|verify|check|argue|ensure)"
_CLAUSE_START = r"(?:^|(?<=, )|(?<=\( ))"

# Where several rows match at one place, the first wins. None is for a phrase that only looks like a cue.
CUES: list[tuple[Mood | None, str]] = [
    (Mood.GOAL, "(?:tight|sharp|(?:with )?equality(?: holds)?) (?:only |exactly )?(?:for|when|iff?|at)"),
    (Mood.GOAL, "except (?:for|when|if|at)"),
    (
        None,
        "let(?: us|'s|’s| me| it(?! be))|if and only if|with (?:equality|probability)"
        r"|where(?= (?:it|they|the \w+) (?:is|are|was|were|goes) [,.])"
        "|shows? up|for (?:example|instance|short)|(?:place|step|point|line|part|is|say) where",
    ),
    (
        Mood.GOAL,
        f"(?:wants?|needs?|wish|remains|enough|suffices|sufficient|aim|goal is|like|try|hope) to {_SHOW}",
    ),
    (Mood.GOAL, f"(?:we (?:will|shall|must)|we'll) (?:now |first |later )?(?:{_SHOW}|see that)(?: that)?"),
    (Mood.GOAL, "^(?:in order )?to (?:show|prove)"),
    (Mood.ASSERT, rf"where (?:in )?(?:the {_ORDINAL}|we (?:have )?(?:use|appl)\w*)"),
    (Mood.ASSERT, r"where(?= ¶\d+ (?:follows|holds|by))|follows? from|due to"),
    (Mood.ASSERT, "we (?:have )?(?:used?|apply|applied)(?= (?:the (?:fact|bound|inequality) )?(?:that )?¶)"),
    (Mood.ASSUME, "by (?:our |the )?(?:assumption|hypothesis|convention)|(?:adopt|use|with) the convention"),
    (Mood.SET, "by (?:letting|setting|choosing|taking|picking)"),
    (Mood.LET, "let|fix"),
    (
        Mood.ASSUME,
        "assum(?:e|es|ing)|suppos(?:e|ing)|pretend|^(?:now )?say|(?:are|we're) (?:promised|guaranteed|told)"
        "|(?:is |are )?assumed to|it is (?:assumed|supposed|required)|we require"
        "|(?:we ask|(?:we )?ask only)(?= that)",
    ),
    (Mood.ASSUME, "under the (?:assumption|hypothesis|condition) that|without loss of generality|wlog"),
    (Mood.ASSUME, "from (?:now|here) on(?: ,)?(?= [§¶])"),
    (Mood.RUN, "(?:is|are|be) (?:defined|updated|initiali[sz]ed|chosen|set)(?: as| by| to| via)?"),
    (Mood.ASSERT, "can (?:update|maintain|compute) (?:it|this)|(?:incremental|recursive) form"),
    (Mood.ASSERT, "(?:it|this|which) can be (?:updated|maintained|computed)|from where"),
    (Mood.ASSERT, "(?:we|one) (?:meets?|encounters?)|one (?:gets|obtains|finds|sees)"),
    (Mood.ASSERT, "can (?:then |also |now )?(?:re ?)?write"),
    (Mood.ASSERT, "(?:can|may) (?:also )?be (?:re ?)?(?:written|expressed)"),
    (Mood.DEFINE, r"define|defining|(?<!\d )denote|denoting|notation|introduce|abbreviate"),
    (Mood.DEFINE, "(?:we|one) (?:notes?(?= §)|poses?|calls?(?= [§¶]))"),
    (Mood.WHERE, "where|wherein|for (?:the )?(?:constants|parameters)(?= ¶)"),
    (Mood.IF, "if we (?:can|could) (?:show|prove) that|if|when|whenever|provided|(?:as|so) (?:long|soon) as"),
    (Mood.IF, r"in (?:the )?cases?(?: that| where| when)?|once(?= ¶)|^case(?: \( \w+ \)| \w+| #)?(?: :)?"),
    (
        Mood.SET,
        "set|setting|choose|choosing|take|taking|pick|picking|put|putting|letting|write|writing|select",
    ),
    (Mood.SET, "(?:the|our) choice(?: of)?|tuning"),
    (Mood.ASSERT, r"(?:combin|compar)\w+ (?:\w+ ){0,3}with|(?:together|along) with(?= ¶)"),
    (
        Mood.WITH,
        "with|given|(?<!because )(?<!since )(?<!so )here|consider|plugging(?: in)?|substituting|using",
    ),
    (Mood.WITH, r"there (?:are|is)(?= (?:\w+ )?[§¶])"),
    (Mood.RUN, r"updates? (?:\w+ ){0,6}?(?:by|as|via|according to)|updates(?= [§¶])"),
    (Mood.RUN, "(?:^|(?<=we )|(?<=and ))update|runs?|repeat|moves to|sets|find(?= §)|performs"),
    (
        Mood.RUN,
        "picks|plays?|chooses|selects|predicts|computes|outputs?|returns?|receives?|observes|reveal(?:s|ed)",
    ),
    (Mood.RUN, r"(?:start(?:s|ing)?|begin(?:s|ning)?) (?:from|at|with)|initiali[sz]\w+|initially|input"),
    (Mood.RUN, "(?:algorithm|method|iteration|rule|recursion) (?:is|are)(?= :? ?¶)"),
    (Mood.SOME, "for some|there exists?|there (?:is|are)(?= an? | some )"),
    (Mood.SINCE, f"since|because|{_CLAUSE_START}as(?= [§¶])|the fact that"),
    (Mood.ASSERT, "then|hence|thus|therefore|so|consequently|whence|it follows|in particular|⟹|⟺"),
    (Mood.ASSERT, r"we (?:\w+ )?(?:get|obtain|find|see|know|conclude|deduce|arrive|claim)|finally(?= ,? ?¶)"),
    (
        Mood.ASSERT,
        "(?:and|to) (?:get|obtain)|and apply|gives?|yields?|shows?|impl(?:y|ies)|(?:simplifies|reduces) to",
    ),
    (Mood.ASSERT, "becomes|reads|says|leads? to|results? in|leaves?|(?:note|observe|notice) that"),
    (Mood.ASSERT, "(?:(?<=this )|(?<=which )|(?<=that )|(?<=it )|(?<=also )|(?<=\\d ))means"),
    (Mood.ASSERT, "(?:^|(?<=, ))(?:by|from(?! [§¶]))|rearranging|summing|combining|expanding|unrolling"),
    (Mood.RESTATE, "that is(?= ,)|ie|in other words|meaning|namely|equivalently"),
]
# These assert only where nothing is being assumed: "suppose that we have ...".
HOLDS = r"(?:we|one|you) (?:\w+ )?(?:have|has)|satisf(?:y|ies|ying)|holds?|guarantees?|achieves|attains"
# What follows is named only to say that it is not given.
DENIAL = (
    r"(?:not|never|no longer|\w+n't|cannot|without|nor do we|no need to|instead of|rather than)"
    r"(?: even| also| necessary to| need to| have to)? (?:assum|suppos|requir)(?:e|es|ed|ing)(?: to)?"
    "|(?:without|drop|dropping|remove|removing|not need|not make) the (?:assumption|hypothesis|condition)"
    "(?= that| ¶)|(?:(?:not|isn't) (?:true|the case)|false)(?= that)|need not have(?= ¶)"
)
QUANTIFIER = "(?:for |in |at |on )?(?:all|any|every|each)|(?:in|at) (?:round|time|step|iteration)|for"
RESTRICTION = "such that|st|satisfying|subject to|(?<!, )so that"
COPULA = (
    "(?:which |that |who )?(?:is|are|be|being)(?: also| both| all| then)?"
    "|denotes?|stands for|whose|has|have|to be"
)

_MINIMUM = "(?:(?:global |unique )?(?:minimi[sz]er|optimi[sz]er|optimum)|optimal (?:point|solution|decision))"
_AT_MOST = (
    "(?:at most|(?:upper )?bounded(?: above)? by"
    "|(?:no|not|never) (?:more|larger|greater|bigger) than|less than)"
)
_IN_SIZE = "(?:(?:there|have|has|of|euclidean|norms?|is|are|all|uniformly) )*"
_LIPSCHITZ = "lipschitz(?: continuous)?"
_IN = "(?:with respect to|wrt(?: to)?|in|under)"
_ASSUMED = "(?:(?<=assume )|(?<=suppose )|(?<=that ))"
_STATEMENT = (
    "(?:it|this|the (?:claim|result|statement|inequality|bound|lemma|theorem|(?:induction )?hypothesis))"
)
_THE_DIAMETER = r"the (?:euclidean )?diameter(?: of (?:#|the (?:\w+ )?(?:set|domain)))?"
_A_BOUND = "(?:an? |the )?(?:upper )?bound (?:on|for)"
_SIMPLEX = "(?:# - )?(?:probability |unit |standard )?simplex"
_BALL = (
    "(?:closed )?(?:euclidean )?(?:unit (?:euclidean )?ball|(?:(?<=the )|(?<=euclidean ))ball of radius @)"
    "(?: (?:around|about|cent[e]?red at) (?:the origin|zero))?(?! around| about| cent)"
)
_PROJECTION = "(?:euclidean |orthogonal )?projection"
_UNQUALIFIED = "(?! on average| in expectation| for some| by more| with high| in absolute)"
_AFTER_VERB = "|".join(f"(?<={word} )" for word in ("number", "numbers", "is", "are", "be"))
_AFTER_ADJECTIVE = "|".join(f"(?<={end} )" for end in ("convex", "the", "a", "ed", "empty", "compact", "any"))

# "nothing" is for words that are understood, and say nothing that a hypothesis need hold.
TRAITS = [
    ("induction hypothesis", f"{_ASSUMED}{_STATEMENT} (?:holds|is true) (?:for|at|up to)(?: some| round)? @"),
    ("not convex", "not (?:necessarily |assumed (?:to be )?)?convex|non ?convex|need not be convex"),
    (
        "nothing",
        "(?:not (?:necessarily )?|non )(?:differentiable|smooth|closed|bounded|unique|lipschitz)|or not",
    ),
    ("smooth", f"(?:its |the |a )?gradients? (?:is |are )?(?:# - )?{_LIPSCHITZ}"),
    ("smooth", f"(?:# - )?{_LIPSCHITZ} gradients?|(?:# - )?(?:strongly )?smooth"),
    ("strongly convex", "(?:# - )?strongly(?: convex)?"),
    ("Lipschitz", f"(?:# - )?{_LIPSCHITZ}"),
    ("bounded by", f"(?:sub)?gradients? {_IN_SIZE}{_AT_MOST} @|# - bounded"),
    ("constant", "(?:with |and )?(?:an? |the )?(?:smoothness )?(?:constant|parameter|modulus|coefficient) @"),
    ("convex", "(?:strictly )?convex"),
    ("concave", "concave"),
    ("linear", "linear(?! in the number| rate| convergence| regret| time| growth)"),
    ("twice differentiable", "twice (?:continuously )?differentiable"),
    ("differentiable", "(?:continuously )?differentiable"),
    ("continuous", "continuous"),
    ("diameter at most", f"(?:of |with |has )?(?:an? )?(?:euclidean )?diameter (?:is )?{_AT_MOST} @"),
    ("its diameter is at most", f"{_THE_DIAMETER} (?:is |be )?{_AT_MOST} @"),
    ("its diameter is", f"{_THE_DIAMETER} (?:is|be) #"),
    ("it stands for", "(?:write|writing|use) # (?:for|to denote) #"),
    ("bounds diameter", f"(?:{_A_BOUND}|bounds?) the (?:euclidean )?diameter(?: of #)?"),
    ("has diameter", "(?:of |with |has )?(?:euclidean )?diameter @"),
    ("diameter", "(?:for )?(?:the|its) (?:euclidean )?diameter(?: of (?:the set )?#)?"),
    ("bounds", rf"{_A_BOUND} (?:the )?(?:\w+ )?#"),
    ("at most in size", f"{_AT_MOST} # in (?:absolute value|magnitude)"),
    ("at most", f"{_AT_MOST} #{_UNQUALIFIED}"),
    (
        "at least",
        "(?:at least|lower bounded by|bounded (?:from )?below by|no (?:less|smaller) than) #" + _UNQUALIFIED,
    ),
    ("between", f"(?:{_AFTER_VERB})(?:always )?(?:strictly )?between # and #{_UNQUALIFIED}"),
    ("either", f"(?:{_AFTER_VERB})either # or #"),
    (
        "contains zero",
        "(?<!necessarily )(?<!possibly )(?<!not )(?<!never )contain(?:s|ing) (?:the origin|zero)",
    ),
    ("in the same set", "(?:(?:lies?|lying|belong\\w*) (?:in|to)|in) (?:the same|this|that) (?:ball|set)"),
    ("compact", "compact"),
    ("closed", "closed(?! form)"),
    ("bounded", "bounded"),
    ("nonempty", "no[nt] ?empty"),
    ("projection of", f"{_PROJECTION} of # on ?to (?:the set )?#"),
    (
        "projection",
        f"(?:{_PROJECTION}|nearest point(?= map))(?: operator| map)?(?: on ?(?:to)? (?:the set )?#)?",
    ),
    ("minimiser", f"(?:for (?:the|an?) |its )?{_MINIMUM}(?: (?:of|for) #)?|(?:that |which )?minimi[sz]es? #"),
    ("minimiser", "best (?:fixed )?(?:point|decision|action|strategy|comparator)(?: in hindsight)?"),
    ("minimiser", "(?:minimum|optimum) (?:is )?(?:attained|achieved|reached) (?:at|in|by)(?= [§¶])"),
    ("subgradient of", "subgradient of # at #"),
    ("gradient of", "gradient of # at #"),
    ("uniform", "uniform distribution"),
    ("output", "(?:outputs?|returns?)(?: :)?(?: an?| the)?(?: point| vector)?(?= §)"),
    ("over the simplex", f"(?:on|over) the {_SIMPLEX}"),
    ("simplex", _SIMPLEX),
    ("distribution", r"probability (?:distribution|vector)s?|distributions?(?= over| §\d+ over)"),
    ("in a ball", f"inside the {_BALL}"),
    ("ball", _BALL),
    ("near", "within (?:a )?distance # (?:of|from) (?:it|#)"),
    ("in the Euclidean norm", f"{_IN} the (?:usual |standard )?euclidean norm"),
    ("in a norm", f"{_IN} (?:some|an?|any|an arbitrary|the same|this|that) norm(?! §)"),
    ("Euclidean norm", r"(?:usual |standard )?euclidean norm|(?<=the )# (?:- )?norm(?= [.,] | $)"),
    ("nothing", "(?:with (?:its )?)?dual(?: norm)?(?: of #| #)?"),
    (
        "relative to",
        f"(?:{_IN}|over|on)(?: the| an?| some| any| all of)?(?: norm| (?:convex )?(?:set|domain))?"
        " #(?! - simplex)(?: -)?(?: norm)?",
    ),
    ("values in", "(?:taking |takes? |with )?values in #|(?:lies?|lying|belongs?|contained) (?:in|to) #"),
    ("norm", "norm"),
    ("positive", "(?:with )?(?:strictly )?positive(?: coordinates| entries)?(?! semi| definite)"),
    ("nonnegative", "(?:with )?non ?negative(?: coordinates| entries)?"),
    ("integer", "integers?|natural numbers?|whole numbers?"),
    ("real", "real(?: numbers?)?|reals|scalars?"),
    ("unit vector", "unit vectors?"),
    ("nonincreasing", "non ?increasing|decreasing"),
    ("nondecreasing", "non ?decreasing|increasing"),
    ("unknown", r"some (?:\w+ )?constant|(?:universal|absolute|suitable|normali[sz]\w+) (?:constant|factor)"),
    ("unknown", "(?:summing|adding up|(?:that|which) (?:sum|add up)) to|conjugate exponents?"),
    ("unknown", "(?:average|mean)d? (?:of (?:all )?the )?iterates?"),
    ("unknown", "(?:(?<=be a )|(?<=is a ))(?:coordinate|(?:standard )?basis) vector"),
    ("horizon", "(?:max(?:imum)? |total )?number of (?:rounds|iterations|steps)|(?:time )?horizon"),
    ("dimension", "number of (?:experts|actions|arms)|dimension"),
    ("step size", "step ?sizes?|(?<=with )step(?= ¶)|learning (?:rates?|parameter)"),
    ("loss", "(?:loss|cost|objective) functions?|loss(?:es)?(?! vector)|costs?|objective"),
    ("function", "regulari[sz](?:er|ation function)|mirror map|(?:distance generating )?functions?"),
    ("set", f"(?:{_AFTER_ADJECTIVE})(?:(?:sub)?sets?(?: of #)?|part of #)"),
    ("set", "(?:decision|feasible|constraint|action) (?:set|space|region)|domain|body"),
    (
        "iterates",
        "(?:sequence of )?(?:iterates|updated points?)|(?:generated|produced|computed|played|output) by",
    ),
    ("values in", "(?:points?|vectors?|elements?|members?|comparator|competitor) (?:of|from) (?:the set )?#"),
    ("data", "inputs|instances|feature vectors|features|data points"),
    ("vector", "(?:loss )?vectors?|points?|iterate"),
    ("nothing", "(?:on|in) the (?:whole|entire) space|everywhere|one and the same"),
    (
        "nothing",
        "in addition|additionally|moreover|furthermore|as usual|as before|of course|as well(?! as)",
    ),
    ("nothing", "(?:standard|canonical) basis(?: vectors?)?"),
    ("nothing", "with respect to|in (?:its|the) first (?:argument|variable)"),
]
WHOLE_CLAUSES = {
    "its diameter is at most": "diameter at most",
    "its diameter is": "has diameter",
    "it stands for": "equals",
}
NOUNS = ("horizon", "dimension", "step size", "loss", "function", "set", "vector", "data", "iterates")
MODIFIERS = ("relative to", "constant", "in the Euclidean norm", "in a norm", "over the simplex")
COUNTED = {"rounds|iterations|steps|time ?steps": "horizon", "(?:` )?(?:experts|actions|arms)": "dimension"}


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Words that say nothing about the value of a symbol.
HARMLESS = _words(
    "a an the any some its our their this these those two three arbitrary arbitrarily fixed given general "
    "generic another other further such same both also now again always just only simply then still usual "
    "so called parameter parameters constant constants number numbers value values sequence sequences "
    "family collection comparator competitor benchmark reference decision decisions action actions "
    "prediction predictions weight weights element elements member hint hints guess direction label "
    "labels example examples data round rounds index time expert experts coordinate coordinates entry "
    "entries initial starting first start tuning regularisation regularization deterministic known "
    "unknown chosen revealed played defined valued proper natural logarithm hessian bregman divergence "
    "regret margin radius modulus tolerance accuracy finite dimensional possibly adaptive adversarial "
    "adversarially ties broken as follows following above below before at most least"
)
# Words that do, in a way that no phrase above has caught.
CONSTRAINING = re.compile(
    r"orthogonal|orthonormal|perpendicular|parallel|sufficiently|enough|small|large|symmetric|definite|independent|"
    r"random|unbiased|iid|stationary|interior|boundary|normali[sz]ed|separable|realizable|realisable|affine|quadratic|"
    r"monotone|sorted|distinct|equal|identical|zero|nonzero|vanish\w*|sums?|average|mean|between|even|odd|binary|"
    r"maximi[sz]\w+|minimi[sz]\w+|optimal|best|closest|nearest|leader|exp|coercive|homogeneous|centred|centered|"
    r"legendre|barrier|contains?|coincides?|origin|cone|subspace|ball|polytope|interval|generated|produced|tuned|satisf\w+"
)
PREPOSITIONS = _words(
    "of in on onto into at for from to by with over under before after that which about against"
)


class Phrase(NamedTuple):
    kind: str  # cue, denial, trait, counted, holds, quantifier, restriction, copula, formula or word
    meaning: Mood | str | None
    text: str
    places: tuple[int, ...]  # where in the sentence the formulas that it takes stand


@cache
def _table() -> tuple[re.Pattern[str], list[tuple[str, Mood | str | None]]]:
    rows: list[tuple[str, str, Mood | str | None]] = [
        *((pattern, "trait", name) for name, pattern in TRAITS),
        *((f"@ (?:{pattern})", "counted", name) for pattern, name in COUNTED.items()),
        (RESTRICTION, "restriction", None),
        (DENIAL, "denial", None),
        *((pattern, "cue", mood) for mood, pattern in CUES),
        (HOLDS, "holds", None),
        (QUANTIFIER, "quantifier", None),
        (COPULA, "copula", None),
        ("@", "formula", None),
        (r"\S+", "word", None),
    ]
    choices = "|".join(f"({pattern}) " for pattern, _, _ in rows)
    return re.compile(choices.replace("#", r"§\d+").replace("@", r"[§¶]\d+")), [row[1:] for row in rows]


@lru_cache(maxsize=1024)  # with its formulas taken out, a sentence such as "Let ¶1 ." comes again and again
def phrases(code: str) -> tuple[Phrase, ...]:
    pattern, meanings = _table()
    found = []
    for match in pattern.finditer(code):
        assert match.lastindex is not None
        text = match[match.lastindex]
        places = tuple(map(int, re.findall(r"[§¶](\d+)", text)))
        found.append(Phrase(*meanings[match.lastindex - 1], text, places))
    return tuple(found)
