# SPDX-License-Identifier: LGPL-2.1-or-later
"""Each virtual function has the annotations of its function.

A virtual function takes them from its invoker's comment. If that leaves one out, g-ir-scanner says
nothing, and a binding's override leaks, crashes or drops its result.
"""

from xml.etree import ElementTree

import pytest

CORE = "{http://www.gtk.org/introspection/core/1.0}"
C_TYPE = "{http://www.gtk.org/introspection/c/1.0}type"
FILES = {
    "Coheriq": "introspection/Coheriq-1.gir",
    "CoheriqKernels": "introspection/CoheriqKernels-1.gir",
    "Hello": "examples/hello/Hello-1.gir",
}
ANNOTATIONS = {"direction", "transfer-ownership", "nullable", "caller-allocates", "scope"}
NUMBERS = {"gboolean", "gdouble", "gfloat", "gint", "gint64", "gsize", "guint", "guint64"}

# A kernel's public function makes its own output when it is given none, and returns that.
OUTPUTS = {"out", "array"}
PUBLIC_NAMES = {"create_array": "coheriq_kernels_array_new"}
# A formula calls these, and they have no public function.
PASSES = {"map", "reduce"}


def load(build_dir, name):
    return ElementTree.parse(build_dir / FILES[name]).find(f"{CORE}namespace")


def describe_value(node):
    kinds = [part for part in node.iter() if part.tag in (f"{CORE}type", f"{CORE}array")]
    return (
        {key: value for key, value in node.attrib.items() if key in ANNOTATIONS},
        [{key: value for key, value in kind.attrib.items() if key != C_TYPE} for kind in kinds],
    )


def describe(function):
    parts = {p.get("name"): describe_value(p) for p in function.iter(f"{CORE}parameter")}
    parts["return"] = describe_value(function.find(f"{CORE}return-value"))
    parts["throws"] = function.get("throws")
    parts["introspectable"] = function.get("introspectable")
    return parts


def find_public_function(namespace, name):
    if name in PUBLIC_NAMES:
        identifier = C_TYPE.replace("}type", "}identifier")
        return next(n for n in namespace.iter() if n.get(identifier) == PUBLIC_NAMES[name])
    return namespace.find(f"{CORE}function[@name='{name}']")


def compare(vfunc, function):
    ours, theirs = describe(vfunc), describe(function)
    names = ours.keys() | theirs.keys()
    if function.tag != f"{CORE}method" and names & OUTPUTS:
        names -= OUTPUTS | {"return"}
    return {name for name in names if ours.get(name) != theirs.get(name)}


def find_faults(namespace):
    """Returns the number of virtual functions, and (vfunc, part) for each part that is wrong."""
    vfuncs = [(owner, v) for owner in namespace for v in owner.findall(f"{CORE}virtual-method")]
    faults = set()

    for owner, vfunc in vfuncs:
        name = vfunc.get("name")
        invoker = owner.find(f"{CORE}method[@name='{vfunc.get('invoker', name)}']")
        wrong = compare(vfunc, invoker) if invoker is not None else set()

        if owner.get("parent") == "Coheriq.Domain":
            wrong |= {"invoker"} if invoker is None else set()
            if name not in PASSES:
                wrong |= compare(vfunc, find_public_function(namespace, name))

        for parameter in vfunc.iter(f"{CORE}parameter"):
            kind = parameter.find(f"{CORE}type")
            is_number = kind is not None and kind.get("name") in NUMBERS
            if is_number and kind.get(C_TYPE).endswith("*") and not parameter.get("direction"):
                wrong.add(parameter.get("name"))

        faults |= {(name, part) for part in wrong}

    return len(vfuncs), faults


@pytest.mark.parametrize(("name", "least"), [("Coheriq", 6), ("CoheriqKernels", 25), ("Hello", 2)])
def test_vfuncs_match_their_functions(build_dir, name, least):
    count, faults = find_faults(load(build_dir, name))
    assert count >= least
    assert faults == set()


@pytest.mark.parametrize(
    ("vfunc", "parameter", "annotation"),
    [("potential", "weights", "nullable"), ("sum", "real", "direction")],
)
def test_an_annotation_left_off_an_invoker_is_found(build_dir, vfunc, parameter, annotation):
    namespace = load(build_dir, "CoheriqKernels")
    for function in namespace.findall(f"{CORE}class[@name='Domain']/*[@name='{vfunc}']"):
        del function.find(f".//{CORE}parameter[@name='{parameter}']").attrib[annotation]

    assert find_faults(namespace)[1] == {(vfunc, parameter)}
