# SPDX-License-Identifier: LGPL-2.1-or-later
"""Marked functions that are called from jitted code."""


def test_jitted_code_calls_the_active_implementation(sandbox):
    program = """
        import warnings
        import cloudpickle, coheriq, numba
        domain = coheriq.AccelerationDomain("jitted")
        kept, jitted, plain = (
            domain.acceleration_candidate(numba.njit(lambda x: x + 1), name=name) for name in "abc"
        )
        domain.materialize()

        engine = coheriq.AccelerationEngine(domain, "fast")
        engine.override(numba.njit(lambda x: x + 10), name="b")
        engine.override(lambda x: x + 100, name="c")
        engine.materialize()
        coheriq.enable_engine(domain, engine)

        with warnings.catch_warnings(record=True) as caught:
            print(numba.njit(lambda x: (kept(x), jitted(x), plain(x)))(1), plain(1))
        print(*{str(w.message) for w in caught if w.category is coheriq.CoheriqWarning})
        print(cloudpickle.loads(cloudpickle.dumps(kept)) is kept)
    """
    assert sandbox.python(program).lines == [
        "(2, 11, 2) 101",
        "Numba cannot call the override of “c”, so jitted code gets the reference",
        "True",
    ]
