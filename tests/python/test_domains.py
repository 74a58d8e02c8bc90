# SPDX-License-Identifier: LGPL-2.1-or-later
"""The contract, as Python sees it."""

import functools
import importlib
import pickle
import threading
import time
import types
import warnings

import pytest

import coheriq
from coheriq import AccelerationDomain, AccelerationEngine


def layer(domain, name, bases=None, overrides=("first",)):
    engine = AccelerationEngine(domain, name, bases)
    for candidate in overrides:
        following = engine.next_implementation(candidate)
        engine.override(candidate)(functools.partial(lambda call: [name, *call()], following))
    engine.materialize()
    return engine


def test_the_exceptions_form_the_documented_tree():
    parents = {
        "Error": (RuntimeError,),
        "LibraryError": (coheriq.CoheriqError,),
        "DomainError": (coheriq.CoheriqLibraryError,),
        "EngineError": (coheriq.CoheriqLibraryError,),
        "EngineInheritanceError": (coheriq.CoheriqEngineError,),
        "UserError": (coheriq.CoheriqError,),
        "DomainNotFoundError": (coheriq.CoheriqUserError,),
        "EngineNotFoundError": (coheriq.CoheriqUserError,),
        "TypeError": (coheriq.CoheriqUserError, TypeError),
    }
    assert {kind: getattr(coheriq, f"Coheriq{kind}").__bases__ for kind in parents} == parents


@pytest.mark.parametrize("bad", ["", "reference", "auto", "a\0b", "\udc80"])
def test_bad_names(library, bad):
    with pytest.raises(coheriq.CoheriqDomainError):
        AccelerationDomain(bad)
    with pytest.raises(coheriq.CoheriqEngineError):
        AccelerationEngine(library, bad)


def test_wrong_types(library):
    for attempt in [
        lambda: AccelerationDomain(3),
        lambda: AccelerationDomain("typed", env_prefix=3),
        lambda: AccelerationEngine(library, None),
        lambda: AccelerationEngine(library, "e", "base"),
        lambda: AccelerationEngine(library, "e", [3]),
        lambda: library.acceleration_candidate(3),
        lambda: coheriq.enable_engine(3, "e"),
        lambda: coheriq.enable_engine(library, None),
    ]:
        with pytest.raises(coheriq.CoheriqTypeError):
            attempt()


def test_a_wrong_type_is_also_the_error_that_qiskits_package_raises(library):
    engine = AccelerationEngine(library, "e")
    for error, attempt in [
        (coheriq.CoheriqDomainError, lambda: AccelerationDomain(3)),
        (coheriq.CoheriqDomainError, lambda: library.acceleration_candidate(name=3)(len)),
        (coheriq.CoheriqDomainError, lambda: coheriq.enable_engine(3, "e")),
        (coheriq.CoheriqEngineError, lambda: coheriq.enable_engine(library, 3)),
        (coheriq.CoheriqEngineError, lambda: AccelerationEngine(3, "f")),
        (coheriq.CoheriqEngineError, lambda: AccelerationEngine(library, 3)),
        (coheriq.CoheriqEngineError, lambda: AccelerationEngine(library, "f", [3])),
        (coheriq.CoheriqEngineError, lambda: engine.override(name=3)(len)),
    ]:
        with pytest.raises(error) as caught:
            attempt()
        assert isinstance(pickle.loads(pickle.dumps(caught.value)), coheriq.CoheriqTypeError)

    assert coheriq.CoheriqDomainWarning.__mro__[1:3] == (coheriq.CoheriqWarning, UserWarning)


def test_a_name_that_is_no_module_warns_only_those_who_ask(importable, name):
    importable.write(f"{name}_module.py", "raise SystemExit")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        warnings.simplefilter("error", coheriq.CoheriqWarning)
        AccelerationDomain(f"{name}_unasked")

        warnings.simplefilter("error", coheriq.CoheriqDomainWarning)
        AccelerationDomain(f"{name}_module")
        for other in (name, f"{name}.part", f"{name} spaced"):
            with pytest.warns(coheriq.CoheriqDomainWarning, match="importable module") as caught:
                AccelerationDomain(other)
            assert caught[0].filename == __file__


def test_the_active_implementation(name):
    domain = AccelerationDomain(name)

    @domain.acceleration_candidate
    class Kept:
        @domain.acceleration_candidate
        def method(self):
            return self

    Replaced = domain.acceleration_candidate(type("Replaced", (), {}))
    function = domain.acceleration_candidate(len)
    domain.materialize()
    engine = AccelerationEngine(domain, "e")
    engine.override(dict, name="Replaced")
    engine.override(max, name="len")
    engine.materialize()
    coheriq.enable_engine(domain, engine)

    following, kept = engine.next_implementation("len"), Kept()
    found = [coheriq.get_active_impl(marked) for marked in (Kept, Replaced, function, following)]
    assert found == [Kept, dict, max, len]
    assert coheriq.get_active_impl(kept.method) == types.MethodType(Kept.method.__wrapped__, kept)
    assert coheriq.get_active_impl(functools.cache(function)) is max
    for other in (len, functools.cache(len), type("Subclass", (Kept,), {}), kept, None):
        with pytest.raises(coheriq.CoheriqTypeError, match="not a candidate"):
            coheriq.get_active_impl(other)


def test_asking_for_the_active_implementation_settles_the_domain(library):
    assert coheriq.get_active_impl(library.first) is library.first.__wrapped__
    assert coheriq.active_engine(library) == "reference"


def test_enabling_imports_the_domains_module(importable, name):
    code = f"import coheriq; coheriq.AccelerationDomain({name!r}).materialize()"
    importable.write(f"{name}.py", code)
    coheriq.enable_engine(name, "reference")
    assert coheriq.active_engine(name) == "reference"

    importable.write(f"{name}_broken.py", "import absent")
    importlib.invalidate_caches()
    with pytest.raises(coheriq.CoheriqDomainNotFoundError, match="No module named 'absent'"):
        coheriq.enable_engine(f"{name}_broken", "reference")
    with pytest.raises(coheriq.CoheriqDomainNotFoundError, match="No domain “antigravity”"):
        coheriq.enable_engine("antigravity", "reference")


def test_a_domain_is_built_and_then_materialized(name):
    domain = AccelerationDomain(name)
    marked = domain.acceleration_candidate("f")(lambda: 1)
    for early in [
        marked,
        lambda: AccelerationDomain(name),
        lambda: domain.acceleration_candidate("f")(len),
    ]:
        with pytest.raises(coheriq.CoheriqDomainError):
            early()
    with pytest.raises(coheriq.CoheriqEngineError):
        AccelerationEngine(name, "early")

    domain.materialize()
    for late in [domain.materialize, lambda: domain.acceleration_candidate("g")(len)]:
        with pytest.raises(coheriq.CoheriqDomainError, match="already materialized"):
            late()
    assert marked() == 1
    assert name in coheriq.known_domains()


@pytest.mark.filterwarnings("ignore::coheriq.CoheriqWarning")
def test_an_engine_is_built_and_then_materialized(library):
    engine = AccelerationEngine(library.name, "é.x-1")
    assert engine.override(len, name="first") is len
    for mistake, message in [
        (lambda: engine.override("frist")(len), "Did you mean “first”"),
        (lambda: engine.override("first")(len), "already overrides"),
        (lambda: engine.next_implementation("third"), "no candidate"),
        (lambda: AccelerationEngine(library, "é.x-1"), "already has"),
        (lambda: AccelerationEngine("nowhere", "e"), "No domain"),
        (lambda: coheriq.enable_engine(library, engine), "not materialized"),
    ]:
        with pytest.raises(coheriq.CoheriqEngineError, match=message):
            mistake()

    engine.materialize()
    for late in [
        engine.materialize,
        lambda: engine.override("second")(len),
        lambda: engine.on_check(len),
    ]:
        with pytest.raises(coheriq.CoheriqEngineError, match="already materialized"):
            late()
    assert coheriq.available_engines(library) == (coheriq.REFERENCE, "é.x-1")


def test_a_diamond(library):
    base = layer(library, "base", overrides=["first", "second"])
    layer(library, "left", [base])
    layer(library, "right", ["base"], ["first", "second"])
    coheriq.enable_engine(library, layer(library, "top", ["left", "right"], []))

    assert library.first() == ["left", "right", "base", "reference"]
    assert library.second() == ["right", "base", "reference"]


def test_bad_bases(library, name):
    other = AccelerationDomain(name + "other")
    other.materialize()
    foreign = layer(other, "foreign", overrides=[])
    layer(library, "a")
    layer(library, "b", ["a"])
    for number, bases in enumerate([["missing"], ["a", "a"], ["a", "b"], [foreign]]):
        with pytest.raises(coheriq.CoheriqEngineInheritanceError):
            layer(library, f"bad{number}", bases)


def test_a_domain_accepts_engines_from_its_oldest_version():
    with pytest.raises(coheriq.CoheriqDomainError, match="later than"):
        coheriq.AccelerationDomain("wave", version="1.4", oldest_version="1.5")
    coheriq.AccelerationDomain("wave", version="1.4", oldest_version="1.2").materialize()

    for version in ("1.2", "1.4"):
        AccelerationEngine("wave", f"for-{version}", domain_version=version)
    for version in ("1.1", "1.5"):
        with pytest.raises(coheriq.CoheriqEngineError, match=r"from version 1\.2 on"):
            AccelerationEngine("wave", "refused", domain_version=version)


def test_a_refused_version_leaves_the_name_free(library):
    with pytest.raises(coheriq.CoheriqEngineError, match=r"1\.2") as kept:
        AccelerationEngine(library, "e", domain_version="1.3")
    assert AccelerationEngine(library, "e", domain_version="1.1-1.2").name == "e"
    assert kept.value is not None


def test_activation_is_one_way(library):
    layer(library, "fast")
    assert coheriq.active_engine(library) is None
    assert library.second() == ["reference"]
    coheriq.enable_engine(library, coheriq.REFERENCE)
    with pytest.raises(coheriq.CoheriqDomainError, match="first use of “second”"):
        coheriq.enable_engine(library, "fast")


def test_the_variable_is_read_at_first_use(library, monkeypatch):
    layer(library, "a")
    layer(library, "b")
    monkeypatch.setenv(f"{library.name.upper()}_ENGINE", "bb")
    with pytest.raises(coheriq.CoheriqEngineNotFoundError, match="reference, a, b"):
        library.first()

    monkeypatch.setenv(f"{library.name.upper()}_ENGINE", "b+a")
    assert library.first() == ["b", "a", "reference"]
    assert coheriq.active_engine(library) == "b+a"


def test_a_module_stands_for_its_domain(library):
    module = types.ModuleType("holder")
    with pytest.raises(coheriq.CoheriqDomainNotFoundError):
        coheriq.active_engine(module)
    module.anything = library
    coheriq.enable_engine(module, layer(library, "fast"))
    assert coheriq.active_engine(types.ModuleType(library.name)) == "fast"


def test_hooks_run_in_order_and_a_failure_is_undone(library):
    events = []
    failures = [OSError("no device")]
    for engine in [
        AccelerationEngine(library, "base"),
        AccelerationEngine(library, "top", ["base"]),
    ]:

        @engine.on_activate
        def activate(engine=engine):
            if engine.name == "top" and failures:
                raise failures.pop()
            events.append(f"activate {engine.name}")

        engine.on_check(lambda engine=engine: events.append(f"check {engine.name}"))
        engine.on_deactivate(lambda engine=engine: events.append(f"undo {engine.name}"))
        engine.materialize()

    with pytest.raises(coheriq.CoheriqEngineError, match="no device") as caught:
        coheriq.enable_engine(library, "top")
    assert isinstance(caught.value.__cause__, OSError)
    assert events == ["check top", "check base", "activate base", "undo base"]

    coheriq.enable_engine(library, "top")
    assert events[-2:] == ["activate base", "activate top"]


def test_using_a_domain_in_its_own_set_up_is_an_error(library):
    engine = AccelerationEngine(library, "eager")
    engine.on_activate(library.first)
    engine.materialize()
    with pytest.raises(coheriq.CoheriqEngineError, match="being set up"):
        coheriq.enable_engine(library, engine)


def test_threads_share_one_activation(library, monkeypatch):
    activations, results = [], []
    engine = AccelerationEngine(library, "slow")
    engine.override("first")(lambda: len(activations))
    engine.on_activate(lambda: activations.append(time.sleep(0.05)))
    engine.materialize()
    monkeypatch.setenv(f"{library.name.upper()}_ENGINE", "slow")

    threads = [threading.Thread(target=lambda: results.append(library.first())) for _ in range(8)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert results == [1] * 8


def test_an_override_called_directly_settles_nothing(library):
    layer(library, "base")
    assert layer(library, "top", ["base"]).next_implementation("first")() == ["base", "reference"]
    assert coheriq.active_engine(library) is None


def test_a_refused_engine_gives_way_to_a_corrected_one(library):
    refused = AccelerationEngine(library, "fast", ["absent"])
    with pytest.raises(coheriq.CoheriqEngineInheritanceError) as caught:
        refused.materialize()
    assert caught.exconly().startswith("coheriq.CoheriqEngineInheritanceError: ")

    AccelerationEngine(library, "fast").materialize()
    for again in (refused.materialize, lambda: AccelerationEngine(library, "fast")):
        with pytest.raises(coheriq.CoheriqEngineError, match="already has an engine"):
            again()
    assert coheriq.available_engines(library) == ("reference", "fast")
