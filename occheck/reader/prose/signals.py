"""Words that say something of a whole sentence. Each pattern is for `Sentence.code`."""

import re

# It says what a word means, or when a property holds, and so asserts none of its relations.
NOTION = re.compile(
    r"(?:\b(?:is|are) (?:called|said to be)|\bwe (?:say|call))\b.{0,300} (?:if|iff|when|whenever|provided) "
    r"|\b(?:is|are) (?:§\d+ - )?(?:\w+ )?(?:convex|concave|smooth|lipschitz|subgradient)\b"
    r"(?:(?! then )[^,¶]){0,200} (?:if|iff) "
    r"|\b(?:sufficient|necessary) condition|\bequivalent definition|(?<!equality )\b(?:if and only if|iff)\b"
)
# Its relations may not be claimed as they stand.
HEDGED = re.compile(
    r"\b(?:not (?:true|hold|the case|always|necessarily)|(?:need|does|do|may|did) not (?:have|imply|satisfy)"
    r"|fails?|false|wrong|incorrect|counterexample|tempting|might|would|cannot|can't|hope|ideally"
    r"|roughly|approximately|informally|heuristically|up to (?:constants?|log\w*)|ignoring"
    r"|equivalent to|unless|for (?:sufficiently \w+|large)|enough|condition is"
    r"|with (?:high )?probability|in expectation"
    r"|disprove|whether|find all|an example of|until|stops?|terminates?|subject to"
    r"|solving the (?:quadratic|equation)|never have|not follow|(?:two|three|following) cases"
    r"|except (?:for|when|if|at)(?= ¶)"
    r"|in the (?:first|second|third|former|latter|other)(?= case| ,))\b"
)
# It attaches a constant to a property of a function. The group that matches is the constant's place.
MODULUS = re.compile(
    r"§(\d+) (?:- )?(?:strongly|smooth|lipschitz|exp concave)"
    r"|(?:smooth\w*|lipschitz\w*|strong\w* convex\w*)(?: [a-z]+){0,3}"
    r" (?:constant|parameter|modulus) (?:is )?[§¶](\d+)"
)
ASSUMES = re.compile(r"(?<!by )(?<!by the )(?<!by our )\b(?:assum|suppos|requir|stipulat|promis|convention)")
REASON = re.compile(r"\b(?:as|since|because) (?:you|we|it|the)\b[^,¶]{0,200},")
CONCLUDES = re.compile(r"\b(?:then|hence|thus|therefore|so)\b")
RESULT = re.compile(r"\b(?:theorem|lemma|corollary|proposition)\b")
BORROWS = re.compile(
    r"\b(?:as in|(?:assumptions|conditions|hypotheses|setting|situation) (?:of|as in|in)) (?:the )?"
    r"(?:previous |above )?(?:theorem|lemma|proposition|[.,])"
    r"|\bsame (?:assumptions|conditions|hypotheses|setting)"
)
_ASSUMPTION = r"(?:assumptions?|hypothes[ie]s|conditions?|guarantees?|requirements?)"
TAG = r"\( [a-z] ?\d \)"
_PROPERTY = r"(?:strong )?(?:convexity|smoothness|lipschitzness|differentiability)"
# It ends hypotheses that it does not write out. One that it does write out is a denial, in `phrases`.
DROPS = re.compile(
    r"(?<!not )(?<!never )(?<!n't )(?<!can )(?<!could )(?<!will )(?<!shall )(?<!later )\b"
    r"(?:drop(?:ping)?|forget|remov(?:e|ing)|relax(?:ing)?|discard|give up"
    r"|no longer (?:assume|require|impose|make)) (?:(?:the|this|these|that|our|both|all|about|above|earlier"
    rf"|previous|last) )*(?:{_PROPERTY}(?! term| constant)|(?:\w+ )?{_ASSUMPTION}(?! that| ¶)"
    rf"(?: of {_PROPERTY}| \d+| {TAG})?"
    rf"|{TAG})"
)
# It widens what its subject may be.
RELAXES = re.compile(
    r"\b(?:(?:may|can|(?:is|are)(?: now)? allowed to) (?:now |also )?(?:be(?: of)?|have|take|lie|range) "
    r"(?:anywhere|either sign|any(?= real| value| sign)|negative|arbitrar|unbounded)"
    r"|(?:is|are|need) no longer (?:be |assumed |required |to be |necessarily )*(?:§\d+ - )?(?:strongly )?"
    r"(?:convex|smooth|lipschitz|differentiab|bounded|positive|non ?negative))"
)
_THIS_UNIT = "(?:in|for) this (paragraph|part|section)"
LIMITED = re.compile(rf"\b(?:(?:only|just) {_THIS_UNIT}|{_THIS_UNIT} (?:\( and )?(?:only|alone)\b)")
PART = re.compile(r"(?:\( )?(?:[a-h]|\d|[iv]+) \)")
NO_CONVEXITY = re.compile(
    r"(?:(?:not|n't) (?:yet )?(?:assum|requir)\w+|ask for no) convexity|\bno convexity\b"
    r"|(?:not|n't) said \W*convex\b"
)
INSTEAD = re.compile(
    r"(?:assume|suppose) (?:now )?instead(?! of)|instead (?:, )?(?:we )?(?:assum|suppos)|in place of the"
)
AS_BEFORE = re.compile(r"^let (?:§\d+ (?:, |and |, and )?)+be as in ")
METHOD = re.compile(r"\b(?:(?:[a-z]+ ){0,3}(?:descent|method|weights)|follow the (?:\w+ )?leader)\b")

INDUCTION = re.compile(r"\binducti(?:on|ve|vely)\b")
CONTRADICTION = re.compile(r"\bcontradiction\b|\bto the contrary\b|\botherwise that\b")
STARTS_CASE = re.compile(r"case |first (?:suppose|assume)|(?:suppose|assume) (?:first|instead)")
FURTHER_CASE = re.compile(r"(?:now|next|finally) (?:, )?(?:suppose|assume)|(?:suppose|assume) (?:now|next)")
NEXT_CASE = re.compile(r"if |case |otherwise|else|conversely")
BY_CASES = re.compile(r"¶\d+ .*(?<!\( )\b(?:otherwise|else)\b")
OTHERWISE = re.compile(r"otherwise|else")
ENDS_CASE = re.compile(
    rf"^(?:{NEXT_CASE.pattern}|{FURTHER_CASE.pattern}|by induction|now (?:let|consider))"
    r"|^(?:suppose|assume) instead"
    r"|\b(?:either|both|all|each) cases?\b|\bin general\b|\bcontradict"
    r"|\bcompletes the induction|\binducti(?:ve|on) step"
)
GOES_ON = re.compile(
    r"(?:then|hence|thus|therefore|so|this|in (?:this|that) case|consequently|it follows|\w+ing)\b"
)
