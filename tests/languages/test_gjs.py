# SPDX-License-Identifier: LGPL-2.1-or-later
"""A domain in C, with its caller or its engine in JavaScript."""

import pytest

PRELUDE = """
imports.gi.versions.Coheriq = imports.gi.versions.CoheriqKernels = '1';
const {Coheriq, CoheriqKernels, GLib, GObject} = imports.gi;

function enable(members) {
    const Engine = class Engine extends CoheriqKernels.Domain {};
    Object.defineProperties(Engine.prototype, Object.getOwnPropertyDescriptors(members));
    Coheriq.register_engine('kernels', 'js', null, GObject.registerClass(Engine));
    Coheriq.enable_engine('kernels', 'js');
}

function array(...values) {
    const x = CoheriqKernels.Array.new_1d(CoheriqKernels.Dtype.FLOAT64, values.length);
    x.set_bytes(new GLib.Bytes(new Uint8Array(new Float64Array(values).buffer)));
    return x;
}
"""


@pytest.fixture
def examples(source_dir):
    return source_dir / "examples" / "gjs"


@pytest.mark.parametrize(
    ("engine", "greeting"),
    [("reference", "Hello, JavaScript"), ("herald", "GOOD MORNING, JAVASCRIPT")],
)
def test_gjs_calls_a_c_plugin(run, examples, engine, greeting):
    expected = [greeting, f"engine: {engine}"]
    assert run("gjs", "-m", examples / "main.js", engine) == expected
    assert run("gjs", "-m", examples / "main.js", HELLO_ENGINE=engine) == expected


def test_a_subclass_builds_on_a_c_plugin_and_its_state(run, examples):
    assert run("gjs", "-m", examples / "engine.js") == ["Good morning, Ada!", "And to you, Grace!"]


def test_a_wrong_name_is_an_exception(run):
    script = """
    try {
        Coheriq.enable_engine('hello', 'lout');
    } catch (error) {
        print(error.matches(Coheriq.Error, Coheriq.Error.ENGINE_NOT_FOUND));
    }
    """
    assert run("gjs", "-c", PRELUDE + script) == ["true"]


def test_an_override_returns_values_and_hands_on(run):
    script = """
    enable({vfunc_max(x) {
        if (x.get_n_elements() === 1)
            return [true, 42];
        throw new CoheriqKernels.Error({code: CoheriqKernels.Error.UNSUPPORTED, message: 'long'});
    }});
    print(CoheriqKernels.max(array(1))[1], CoheriqKernels.max(array(1, 7, 3))[1]);
    print(CoheriqKernels.count_hand_ons('js', 'max'));
    """
    assert run("gjs", "-c", PRELUDE + script, G_DEBUG="") == ["42 7", "1"]


def test_an_exception_in_an_override_is_an_error_and_not_a_zero(run):
    script = """
    enable({vfunc_max() { throw new RangeError('out of cheese'); }});
    try {
        print(CoheriqKernels.max(array(1)));
    } catch (error) {
        print(error.message);
    }
    """
    assert "out of cheese" in run("gjs", "-c", PRELUDE + script)[0]


def test_check_can_refuse(run):
    script = """
    try {
        enable({vfunc_check() { throw new Error('no such device'); }});
    } catch (error) {
        print(error.message);
    }
    print(Coheriq.active_engine('kernels'));
    """
    message, active = run("gjs", "-c", PRELUDE + script)
    assert "no such device" in message
    assert active == "null"
