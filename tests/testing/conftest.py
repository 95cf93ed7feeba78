import textwrap

import pytest

from occheck.testing import Failure


@pytest.fixture
def fails():
    """Run an assertion that must fail, paste what it prints, and see the same fault again."""

    def run(assertion, *arguments, **options):
        with pytest.raises(Failure) as caught:
            assertion(*arguments, **options)
        code = [value for value in (*arguments, *options.values()) if hasattr(value, "__name__")]
        names = {**options, "f": arguments[0], "project": arguments[0]}
        names.update({"learner": arguments[0]}, **{value.__name__: value for value in code})
        with pytest.raises(Failure) as again:
            exec(textwrap.dedent(str(caught.value).split("To repeat this case alone:")[1]), names)
        assert again.value.fault is caught.value.fault
        return caught.value

    return run
