// SPDX-License-Identifier: LGPL-2.1-or-later

// Where gi-docgen's pages send links into other namespaces.
baseURLs = [
    ['GLib', 'https://docs.gtk.org/glib/'],
    ['GObject', 'https://docs.gtk.org/gobject/'],
    ['Gio', 'https://docs.gtk.org/gio/'],
    ['Coheriq', '../coheriq-1/'],
];
