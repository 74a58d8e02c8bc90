// SPDX-License-Identifier: LGPL-2.1-or-later

// An engine in JavaScript, on top of one in C. It lives in this process, and needs no plugin file:
//   ./dev run gjs -m examples/gjs/engine.js

import Coheriq from 'gi://Coheriq?version=1';
import GObject from 'gi://GObject';
import Hello from 'gi://Hello?version=1';

const Excited = GObject.registerClass(class Excited extends Hello.Domain {
    vfunc_greet(name) {
        // Not super.vfunc_greet(), which would skip the other engines of the lineage.
        return `${this.get_next(Excited).greet(name)}!`;
    }
});

Coheriq.register_engine('hello', 'excited', ['polite'], Excited);
Coheriq.enable_engine('hello', 'excited');

print(Hello.greet('Ada'));
print(Hello.greet('Grace'));
