"""Which hypotheses are in force at each place, and which of them a step is given."""
