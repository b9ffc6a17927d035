<?xml version="1.0" encoding="UTF-8"?>
<schemalist>
  <enum id="io.github.spanlane.Spanlane.Style">
    <value nick="system" value="0"/>
    <value nick="light" value="1"/>
    <value nick="dark" value="4"/>
  </enum>
  <schema id="io.github.spanlane.Spanlane" path="/io/github/spanlane/Spanlane/">
    <key name="window-size" type="(ii)">
      <default>(1280, 800)</default>
      <summary>Width and height of a new window</summary>
    </key>
    <key name="window-maximized" type="b">
      <default>false</default>
      <summary>Whether a new window is maximized</summary>
    </key>
    <key name="pane-position" type="d">
      <range min="0" max="1"/>
      <default>0.48</default>
      <summary>Height of the timeline, as a share of the window’s</summary>
    </key>
    <key name="style" enum="io.github.spanlane.Spanlane.Style">
      <default>'system'</default>
      <summary>Light or dark style</summary>
    </key>
    <key name="source-paths" type="as">
      <default>[]</default>
      <summary>Where to look for source files, each as FROM=TO for the start of a path</summary>
    </key>
    <key name="recent" type="aaay">
      <default>[]</default>
      <summary>Recent traces, newest first, each a list of paths</summary>
    </key>
    <key name="sql-history" type="as">
      <default>[]</default>
      <summary>The queries that were last run, the latest first</summary>
    </key>
  </schema>
</schemalist>
