// SPDX-License-Identifier: LGPL-2.1-or-later

// Calls the hello library from JavaScript, with the engine that its argument names:
//   ./dev run gjs -m examples/gjs/main.js herald

import Coheriq from 'gi://Coheriq?version=1';
import Hello from 'gi://Hello?version=1';
import {programArgs} from 'system';

if (programArgs.length > 0)
    Coheriq.enable_engine('hello', programArgs[0]);

print(Hello.greet('JavaScript'));
print(`engine: ${Coheriq.active_engine('hello')}`);
