"""Why a term has no value. Each message reads as the end of "the search stopped because ..."."""

AT_A_KINK = "a derivative is taken at a kink"
OUTSIDE = "a function is outside the families that can be analysed"
TOO_CLOSE = "two numbers are too close to compare"


class Obstacle(Exception):
    """The evaluation cannot go on. An instance that meets one refutes nothing."""


class Unknown(Obstacle):
    """The term is undefined here, or beyond what can be computed with certainty."""


class Cyclic(Obstacle):
    """A value was needed in order to compute itself."""


class Exhausted(Obstacle):
    """The budget of work is spent."""
