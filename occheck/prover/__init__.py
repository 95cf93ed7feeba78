"""The search for certificates. Nothing here is trusted: the kernel checks whatever is found."""

from occheck.prover.premises import Premise
from occheck.prover.strategy import Derivation, Effort, contradiction, prove

__all__ = ["Derivation", "Effort", "Premise", "contradiction", "prove"]
