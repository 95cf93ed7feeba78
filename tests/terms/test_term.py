import sys
from concurrent.futures import ThreadPoolExecutor

from occheck.terms import Op, Sort, Symbol, make


def test_threads_that_build_the_same_term_get_the_same_object():
    a = Symbol("raced", Sort.SCALAR)()
    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(2) as threads:
            first, second = threads.map(lambda _: [make(Op.ADD, a, k) for k in range(20_000)], range(2))
    finally:
        sys.setswitchinterval(usual)
    assert first == second
