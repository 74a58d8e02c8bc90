<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/coheriq/templates">
    <file>domain-c/ID-domain.c.tmpl</file>
    <file>domain-c/ID-domain.h.tmpl</file>
    <file>domain-c/ID-workloads.c.tmpl</file>
    <file>domain-c/ID-workloads.h.tmpl</file>
    <file>domain-c/ID.domain.in.tmpl</file>
    <file>domain-c/README.md.tmpl</file>
    <file>domain-c/meson.build.tmpl</file>
    <file>domain-c/meson_options.txt.tmpl</file>
    <file>domain-c/test-ID.c.tmpl</file>
    <file>engine-c-kernels/ID.c.tmpl</file>
    <file>engine-c-kernels/test-ID.c.tmpl</file>
    <file>engine-c-other/ID.c.tmpl</file>
    <file>engine-c-other/test-ID.c.tmpl</file>
    <file>engine-c-sample/ID.c.tmpl</file>
    <file>engine-c-sample/test-ID.c.tmpl</file>
    <file>engine-c/ID.plugin.tmpl</file>
    <file>engine-c/README.md.tmpl</file>
    <file>engine-c/meson.build.tmpl</file>
    <file>engine-c/meson_options.txt.tmpl</file>
    <file>taken-names.txt</file>
  </gresource>
</gresources>
