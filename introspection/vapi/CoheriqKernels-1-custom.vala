/* SPDX-License-Identifier: LGPL-2.1-or-later */

[CCode (cheader_filename = "coheriq/coheriq-kernels.h")]
namespace CoheriqKernels {
    /* The active engine picks the subclass, and Vala cannot construct an abstract class. */
    public abstract class Array : GLib.Object {
        public static Array @new (Dtype dtype, uint n_dims, size_t n_rows, size_t n_columns) throws GLib.Error;
        public static Array new_1d (Dtype dtype, size_t length) throws GLib.Error;
        public static Array new_2d (Dtype dtype, size_t n_rows, size_t n_columns) throws GLib.Error;
        public static Array new_nd (Dtype dtype, [CCode (array_length_type = "gsize")] size_t[] lengths) throws GLib.Error;
    }

    /* Ends when it goes out of scope. */
    [CCode (destroy_function = "coheriq_kernels_mapping_clear", has_type_id = false)]
    public struct Mapping {
        public void* data;
        public void clear ();
    }
}
