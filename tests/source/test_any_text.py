import random

import pytest

from benchmarks.fuzz import document
from occheck.errors import InputError
from occheck.reader.source import load_text
from occheck.reader.source.events import Begin, End


@pytest.mark.parametrize("markdown", [False, True])
def test_any_text_gives_well_nested_events_or_a_clear_error(markdown):
    generator = random.Random(0)
    read = 0
    for _ in range(1500):
        text = document(generator.randbytes(generator.randrange(60)))
        try:
            events = load_text(text, markdown=markdown)
        except InputError:
            continue
        read += 1
        blocks = []
        for event in events:
            if isinstance(event, Begin):
                blocks.append(event.block)
            elif isinstance(event, End):
                assert blocks.pop() is event.block, text
        assert not blocks, text
    assert read > 750


def test_a_block_that_the_preamble_leaves_open_does_not_end_in_the_body():
    assert not load_text(r"\begin{proof}\begin{document}")
