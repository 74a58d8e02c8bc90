<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/coheriq/viewer">
    <file>viewer-chooser.ui</file>
    <file>viewer-passport.ui</file>
    <file>viewer-window.ui</file>
  </gresource>
</gresources>
