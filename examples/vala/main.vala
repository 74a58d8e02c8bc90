/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Calls the hello library from Vala, with the engine that its argument names. */

int main (string[] args) {
    Intl.setlocale ();

    try {
        if (args.length > 1)
            Coheriq.enable_engine ("hello", args[1]);

        print ("%s\n", Hello.greet ("Vala"));
        print ("engine: %s\n", Coheriq.active_engine ("hello"));
    } catch (Error error) {
        printerr ("%s\n", error.message);
        return 1;
    }

    return 0;
}
