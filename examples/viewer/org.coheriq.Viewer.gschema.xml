<?xml version="1.0" encoding="UTF-8"?>
<schemalist>
  <schema id="org.coheriq.Viewer" path="/org/coheriq/Viewer/">
    <key name="engine" type="s">
      <default>'auto'</default>
      <summary>Engine</summary>
      <description>The engine of the kernels domain that the viewer enables when it starts.</description>
    </key>
  </schema>
</schemalist>
