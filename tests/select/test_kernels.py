# SPDX-License-Identifier: LGPL-2.1-or-later
"""The workloads of the kernels domain."""

QUICK_SIZES = {
    "dense-linear": 256,
    "elementwise-map": 2**16,
    "expression": 2**16,
    "reduction": 2**16,
    "stencil": 2**16,
    "all-pairs": 512,
    "fft": 2**12,
    "scan": 2**16,
    "divergent": 2**16,
}


def test_all_eight_classes_are_timed_and_a_hand_on_is_shown(kernels):
    kernels.install("willing", kernels="sum")
    kernels.install("idle", kernels="sum", declines="yes")
    rows = kernels.json("probe", "--quick", COHERIQ_STRICT="1")["rows"]

    assert {row["status"] for row in rows} == {"ok"}
    assert {row["class"] for row in rows} == set(QUICK_SIZES)
    assert set(QUICK_SIZES.items()) < {(row["class"], row["size"]) for row in rows}
    assert {
        (row["engine"], row["answered_by"], row["handed_on"])
        for row in rows
        if row["class"] == "reduction"
    } == {
        ("reference", "reference", False),
        ("willing", "willing", False),
        ("idle", "reference", True),
    }
    assert "handed on to reference" in kernels.coheriq("probe", "idle", "--quick").stdout
