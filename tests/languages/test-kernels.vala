/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The kernels VAPI, from both sides: an engine that answers some sums, and calls that reach it. */

using CoheriqKernels;

class Pairs : CoheriqKernels.Domain {
    public override bool sum (CoheriqKernels.Array x, out double real, out double imag) throws GLib.Error {
        Mapping mapping;

        if (x.get_n_elements () != 2)
            throw new CoheriqKernels.Error.UNSUPPORTED ("It adds only pairs");

        x.map_all (Access.READ, out mapping);
        real = ((double*) mapping.data)[0] + ((double*) mapping.data)[1];
        imag = 0;
        return true;
    }
}

CoheriqKernels.Array count_to (int n) throws GLib.Error {
    var x = CoheriqKernels.Array.new_1d (Dtype.FLOAT64, n);
    Mapping mapping;

    x.map_all (Access.OVERWRITE, out mapping);
    for (int i = 0; i < n; i++)
        ((double*) mapping.data)[i] = i + 1;

    return x;
}

void check_sum (int n, double expected, string engine) {
    try {
        double total;

        sum (axpb (2, count_to (n), 1, null), out total, null);
        assert_true (total == expected);
        assert_true (get_last_engine ().get_name () == engine);
    } catch (GLib.Error error) {
        assert_no_error (error);
    }
}

void test_hand_on () {
    check_sum (4, 24, "reference");
    assert_true (count_hand_ons ("pairs", "sum") == 1);
}

void test_error () {
    try {
        multiply (count_to (2), count_to (3), null);
        assert_not_reached ();
    } catch (GLib.Error error) {
        assert_true (error is CoheriqKernels.Error.SHAPE);
    }
}

/* A mapping holds a reference, so the array goes only if leaving the scope cleared it. */
void test_mapping_is_cleared () {
    try {
        assert_true (count_to (3).ref_count == 1);
    } catch (GLib.Error error) {
        assert_no_error (error);
    }
}

int main (string[] args) {
    Test.init (ref args);

    try {
        Coheriq.register_engine ("kernels", "pairs", null, typeof (Pairs));
        Coheriq.enable_engine ("kernels", "pairs");
    } catch (GLib.Error error) {
        assert_no_error (error);
    }

    Test.add_func ("/vala/kernels/override", () => check_sum (2, 8, "pairs"));
    Test.add_func ("/vala/kernels/hand-on", test_hand_on);
    Test.add_func ("/vala/kernels/error", test_error);
    Test.add_func ("/vala/kernels/mapping-is-cleared", test_mapping_is_cleared);
    return Test.run ();
}
