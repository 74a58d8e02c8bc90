/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An engine in Vala: a subclass of the domain, in a plugin that any program can load. */

class Whisper : Hello.Domain {
    public override string greet (string name) {
        /* Not base.greet (), which would skip the other engines of the lineage. */
        var next = (Hello.Domain) get_next (typeof (Whisper));

        return "(%s)".printf (next.greet (name).down ());
    }
}

public void peas_register_types (TypeModule module) {
    /* An application's own PeasEngine gets an extension, and the engine waits until it is needed. */
    if (Coheriq.Plugin.offer (module)) {
        return;
    }

    try {
        Coheriq.register_engine ("hello", "whisper", null, typeof (Whisper));
    } catch (Error error) {
        Coheriq.report_load_error (error);
    }
}
