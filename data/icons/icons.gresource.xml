<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <!-- GtkApplication adds this folder to the icon theme, so an uninstalled program has its icon too. -->
  <gresource prefix="/io/github/spanlane/Spanlane/icons/scalable/apps">
    <file>io.github.spanlane.Spanlane.svg</file>
    <file>io.github.spanlane.Spanlane-symbolic.svg</file>
  </gresource>
</gresources>
