# SPDX-License-Identifier: LGPL-2.1-or-later
"""Seeded random programs, against Python's own classes and a model of the contract."""

import os
import random

import gi
import pytest

gi.require_version("Coheriq", "1")
from gi.repository import Coheriq, GLib  # noqa: E402

CANDIDATES = ["f", "g", "h", "i"]
Error = Coheriq.Error


def outcome(function, *arguments):
    """The code of the call's error, or None."""
    try:
        function(*arguments)
    except GLib.Error as error:
        assert error.domain == "coheriq-error-quark"
        return Error(error.code)
    return None


def make_class(name, bases, attributes):
    try:
        return type(name, tuple(bases), attributes)
    except TypeError:
        return None


def define_engine(domain, name, bases, overrides):
    builder = Coheriq.EngineBuilder.new(domain, name)
    for base in bases:
        builder.add_base(base)
    for candidate in overrides:
        builder.add_override(candidate)
    return outcome(builder.materialize)


def assert_alike(domain, request, model):
    head = Coheriq.inspect_engine(domain, request)

    assert [entry.get_name() for entry in head.get_lineage()] == [
        c.__name__ for c in model.__mro__[:-1]
    ]
    for candidate in CANDIDATES:
        assert head.get_owner(candidate).get_name() == getattr(model, candidate)


@pytest.mark.parametrize("seed", range(8))
def test_hierarchies_agree_with_python(seed):
    rng = random.Random(seed)
    verdicts = set()

    for round_ in range(15):
        domain = f"hierarchy-{seed}-{round_}"
        builder = Coheriq.DomainBuilder.new(domain, None, None)
        for candidate in CANDIDATES:
            builder.add_candidate(candidate)
        builder.materialize()
        classes = {"reference": type("reference", (), dict.fromkeys(CANDIDATES, "reference"))}

        for name in (f"e{i}" for i in range(25)):
            bases = rng.choices(list(classes), k=rng.choice([0, 1, 1, 2, 2, 2, 3, 4]))
            parents = [classes[base] for base in bases or ["reference"]]
            overrides = rng.sample(CANDIDATES, rng.randrange(3))
            model = make_class(name, parents, dict.fromkeys(overrides, name))
            request = "+".join(bases)

            assert define_engine(domain, name, bases, overrides) == (
                None if model else Error.INHERITANCE
            )
            if model:
                classes[name] = model
                assert_alike(domain, name, model)
            if len(bases) > 1:
                verdicts.add(bool(model))
                if model:
                    assert_alike(domain, request, make_class(request, parents, {}))
                else:
                    assert outcome(Coheriq.inspect_engine, domain, request) == Error.INHERITANCE

    assert verdicts == {True, False}


class Model:
    """One domain, with what the contract says that each call must do to it."""

    def __init__(self, name, rng):
        self.name, self.rng = name, rng
        self.builder = Coheriq.DomainBuilder.new(name, "MODEL", None)
        self.materialized = False
        self.candidates = set()
        self.engines = {"reference": set()}
        self.active = None

    def pick_engine(self):
        return self.rng.choice(["reference", "a", "b", "c"])

    def mark(self):
        candidate = self.rng.choice(CANDIDATES)
        refused = self.materialized or candidate in self.candidates
        assert outcome(self.builder.add_candidate, candidate) == (Error.DOMAIN if refused else None)
        if not refused:
            self.candidates.add(candidate)

    def materialize(self):
        assert outcome(self.builder.materialize) == (Error.DOMAIN if self.materialized else None)
        self.materialized = True

    def define(self):
        name, candidate = self.pick_engine(), self.rng.choice(CANDIDATES)
        allowed = self.materialized and name not in self.engines and candidate in self.candidates
        assert outcome(define_engine, self.name, name, [], [candidate]) == (
            None if allowed else Error.ENGINE
        )
        if allowed:
            self.engines[name] = {candidate}

    def settle_on(self, engine):
        if not self.materialized:
            return Error.DOMAIN
        if self.active is None and engine not in self.engines:
            return Error.ENGINE_NOT_FOUND
        self.active = self.active or engine
        return None

    def enable(self):
        engine = self.pick_engine()
        expected = self.settle_on(engine)
        if expected is None and engine != self.active:
            expected = Error.SETTLED
        assert outcome(Coheriq.enable_engine, self.name, engine) == expected

    def use(self):
        candidate = self.rng.choice(CANDIDATES)
        os.environ["MODEL_ENGINE"] = asked = self.rng.choice(["", self.pick_engine()])
        expected = (
            self.settle_on(asked or "reference") if candidate in self.candidates else Error.DOMAIN
        )
        assert outcome(Coheriq.find_owner, self.name, candidate) == expected
        if expected is None:
            owner = self.active if candidate in self.engines[self.active] else "reference"
            assert Coheriq.find_owner(self.name, candidate).get_name() == owner

    def list(self):
        if self.materialized:
            others = sorted(set(self.engines) - {"reference"})
            assert Coheriq.available_engines(self.name) == ["reference", *others]
        else:
            assert outcome(Coheriq.available_engines, self.name) == Error.DOMAIN


@pytest.mark.parametrize("seed", range(8))
def test_call_sequences_follow_the_contract(seed):
    rng = random.Random(seed)
    models = [Model(f"sequence-{seed}-{i}", rng) for i in range(40)]
    steps = [Model.mark, Model.materialize, Model.define, Model.enable, Model.use, Model.list]

    # The domains take turns at random, so one that disturbed another would show.
    for step in rng.choices(steps, weights=[6, 1, 8, 1, 1, 1], k=2500):
        model = rng.choice(models)
        step(model)
        assert Coheriq.active_engine(model.name) == model.active

    assert {"reference", "a"} <= {model.active for model in models}
