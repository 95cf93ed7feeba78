"""Grading a class's proofs against an assignment.

`submissions` finds who handed in what, `batch` has each one judged in a process of its own, and `run`
writes what comes of it. The mathematics is in `inference`, `argument`, `milestones` and `judge`.
"""
