"""What the hypotheses give once and for all: that iterates stay in their set, or weights stay positive."""

from occheck.prover.invariants import basics, extrema, growth, moduli, recurrences
from occheck.prover.setting import Setting


def add_to(setting: Setting) -> None:
    """Each may use what those before it have added."""
    basics.add_definedness(setting)
    basics.add_running_totals(setting)
    basics.add_step_sizes(setting)
    basics.add_two_values(setting)
    basics.add_projections(setting)
    basics.add_side_conditions(setting)
    moduli.add_to(setting)
    recurrences.add_to(setting)
    extrema.add_least_values(setting)
    extrema.add_bounds(setting)
    growth.add_to(setting)
