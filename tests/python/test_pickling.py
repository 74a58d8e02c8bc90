# SPDX-License-Identifier: LGPL-2.1-or-later
"""A script's candidates in other processes."""

import pytest

SCRIPT = """
    import importlib
    import coheriq
    domain = coheriq.AccelerationDomain("script")

    @domain.acceleration_candidate
    def factorial(n):
        return 1 if n < 2 else n * factorial(n - 1)

    @domain.acceleration_candidate
    class Box:
        def __init__(self, n):
            self.n = n
            self.inits = getattr(self, "inits", 0) + 1

        @domain.acceleration_candidate
        def double(self):
            return 2 * self.n

    class Crate(Box):
        pass

    @domain.acceleration_candidate
    class Metres(float):
        def __new__(cls, value):
            return float.__new__(cls, abs(value))

    domain.materialize()

    class FastBox(Box):
        pass

    engine = coheriq.AccelerationEngine(domain, "fast")
    engine.override(FastBox, name="Box")
    engine.override(lambda n: -1, name="factorial")
    engine.materialize()
    coheriq.enable_engine(domain, "fast")
"""


@pytest.mark.parametrize(
    ("module", "options"), [("cloudpickle", {}), ("dill", {}), ("dill", {"recurse": True})]
)
def test_a_process_without_the_domain_gets_the_reference(sandbox, module, options):
    sender = f"""
    pickler = importlib.import_module({module!r})
    with open("sent", "wb") as file:
        pickler.dump((factorial, Box, Box(3), Crate(4), Metres, Metres(-2)), file, **{options})
    print(pickler.loads(pickler.dumps(factorial))(4), type(Box(1)).__name__)
    """
    # dill's copy is the candidate itself wherever that exists, as in a forked worker.
    assert sandbox.python(SCRIPT + sender).lines == [f"{-1 if module == 'dill' else 24} FastBox"]

    receiver = f"""
        import copy, pickle, dill
        load = dill.load if {module!r} == "dill" else pickle.load
        factorial, Box, box, crate, Metres, length = load(open("sent", "rb"))
        print(factorial(1), Box(1).double(), vars(copy.copy(Box(1))), type(Box(1)).__name__)
        print(type(box).__name__, isinstance(box, Box), vars(box), vars(type(box)(5)))
        print(type(crate).__name__, crate.double(), Metres(-1), length, type(length) is Metres)
    """
    assert sandbox.python(receiver).lines == [
        "1 2 {'n': 1, 'inits': 1} Box",
        "FastBox True {'n': 3, 'inits': 1} {'n': 5, 'inits': 1}",
        "Crate 8 1.0 2.0 True",
    ]


def test_joblib_there_and_back(sandbox):
    program = """
    import joblib
    work = joblib.delayed(lambda box: Box(factorial(box.n)))
    boxes = joblib.Parallel(2)(work(Box(n)) for n in (3, 4))
    print([(type(box) is Box, box.n) for box in boxes])
    print(type(Box(1)).__name__, vars(Box(1)), coheriq.get_active_impl(Box).__name__)
    """
    assert sandbox.python(SCRIPT + program).lines == [
        "[(True, 6), (True, 24)]",
        "FastBox {'n': 1, 'inits': 1} FastBox",
    ]


@pytest.mark.parametrize("module", ["cloudpickle", "dill"])
def test_candidates_that_are_not_where_their_names_say(sandbox, module):
    library = """
        import coheriq, math
        domain = coheriq.AccelerationDomain("lib", "LIB")
        floor = domain.acceleration_candidate(math.floor)
        domain.materialize()
        engine = coheriq.AccelerationEngine(domain, "up")
        engine.override(math.ceil, name="floor")
        engine.materialize()
    """
    sandbox.write("lib.py", library)
    sender = f"""
        import functools, math, statistics
        import coheriq, lib, {module} as pickler
        domain = coheriq.AccelerationDomain("script")
        root = domain.acceleration_candidate(math.sqrt)
        power = domain.acceleration_candidate(functools.partial(pow, 2), name="power")
        mean = domain.acceleration_candidate(statistics.mean)
        median = domain.declare_candidate("median", "statistics")
        domain.materialize()
        open("sent", "wb").write(pickler.dumps((root, power, mean, median, lib.floor)))
    """
    receiver = """
        import pickle
        root, power, mean, median, floor = pickle.load(open("sent", "rb"))
        print(root(4), power(3), mean([1, 3]), median([5]), floor(0.5))
    """
    sandbox.python(sender)
    assert sandbox.python(receiver, LIB_ENGINE="up").lines == ["2.0 8 2 5 1"]


def test_pickle_and_copy_go_by_name_whatever_the_reference(sandbox):
    program = """
        import copy, functools, pickle, threading
        import coheriq
        domain = coheriq.AccelerationDomain("script")

        class Locked:
            def __init__(self, function):
                functools.update_wrapper(self, function)
                self.lock = threading.Lock()

            def __call__(self): ...

        @domain.acceleration_candidate
        @Locked
        def work(): ...

        domain.materialize()
        print(pickle.loads(pickle.dumps(work)) is copy.deepcopy(work) is work)
    """
    assert sandbox.python(program).lines == ["True"]
