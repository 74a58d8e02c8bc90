# SPDX-License-Identifier: LGPL-2.1-or-later
"""The core through its typelib alone, from a program that never links the domain."""

import gi
import pytest

gi.require_version("Coheriq", "1")
from gi.repository import Coheriq, GLib  # noqa: E402


def test_enabling_a_plugin_of_a_described_domain():
    assert "toy" in Coheriq.known_domains()
    assert Coheriq.available_engines("toy")[:3] == ["reference", "base", "diamond"]
    assert Coheriq.active_engine("toy") is None

    with pytest.raises(GLib.Error, match="Did you mean “diamond”") as raised:
        Coheriq.enable_engine("toy", "diamnod")
    assert raised.value.matches(Coheriq.error_quark(), Coheriq.Error.ENGINE_NOT_FOUND)

    Coheriq.enable_engine("toy", "diamond")
    assert Coheriq.active_engine("toy") == "diamond"
    assert Coheriq.find_owner("toy", "bump").get_name() == "right"


def test_engines_are_a_list_model():
    engines = {info.props.name: info for info in Coheriq.list_engines("toy")}

    assert engines["left"].props.description == "The left engine"
    assert engines["diamond"].get_bases() == ["left", "right"]
