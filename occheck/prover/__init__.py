"""The search for certificates. Nothing here is trusted: the kernel checks whatever is found."""

from occheck.prover.premises import Premise, Proven
from occheck.prover.strategy import Derivation, Effort, contradiction, prove, prove_quickly

__all__ = ["Derivation", "Effort", "Premise", "Proven", "contradiction", "prove", "prove_quickly"]
