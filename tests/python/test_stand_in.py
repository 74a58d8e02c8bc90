# SPDX-License-Identifier: LGPL-2.1-or-later
"""The stand-in for an absent Coheriq, which `coheriq new` writes and the guide shows."""

import inspect

import pytest

import coheriq

LIBRARY = """
    from accel import AccelerationDomain
    domain = AccelerationDomain("lib", "LIB", version="1.0")

    @domain.acceleration_candidate
    def bare(): return 1

    @domain.acceleration_candidate("second")
    def by_position(): return 2

    @domain.acceleration_candidate(name="third")
    class ByKeyword:
        @domain.acceleration_candidate
        @classmethod
        def four(cls): return 4

    direct = domain.acceleration_candidate(lambda: 5, name="direct")
    mean = domain.declare_candidate("mean", "statistics")

    @domain.workload("class", [1], check_sizes=[2], tolerance=0, candidate="bare", compare=max)
    def problem(size, seed): return bare

    domain.materialize()
"""
PROGRAM = """
    import pickle, sys, lib
    assert "statistics" not in sys.modules
    print(type(lib.domain).__name__)
    print(lib.domain.name, lib.problem(0, 0)(), lib.by_position(), lib.ByKeyword().four())
    print(lib.direct(), lib.mean.__name__, pickle.loads(pickle.dumps(lib.mean))(data=[5, 7]))
"""


@pytest.fixture
def template(source_dir):
    return (source_dir / "coheriq/cli/templates/domain-python/ID_accel.py.tmpl").read_text()


@pytest.mark.parametrize(
    ("package", "kind"),
    [
        (None, "AccelerationDomain"),
        ("raise ImportError", "Unaccelerated"),
        ("class AccelerationDomain: 'Another package of that name.'", "Unaccelerated"),
    ],
)
def test_a_library_behaves_alike(sandbox, template, package, kind):
    sandbox.write("accel.py", template)
    sandbox.write("lib.py", LIBRARY)
    if package is not None:
        sandbox.write("coheriq.py", package)
    assert sandbox.python(PROGRAM).lines == [kind, "lib 1 2 4", "5 mean 6"]


def test_it_has_every_member_and_parameter(template):
    from coheriq._signatures import find_differences

    names = {}
    exec(template, names)
    stand_in = names["Unaccelerated"]("name")

    assert find_differences(coheriq.AccelerationDomain, type(stand_in)) == []
    for name, member in vars(coheriq.AccelerationDomain).items():
        if inspect.isfunction(member) and not name.startswith("_"):
            assert find_differences(member, getattr(type(stand_in), name)) == [], name
        elif not name.startswith("_"):
            assert hasattr(stand_in, name)


def test_the_guide_shows_it(source_dir, template):
    assert template in (source_dir / "docs/guide-domain.md").read_text()
