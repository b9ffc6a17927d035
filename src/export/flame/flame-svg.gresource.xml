<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/spanlane/flame-svg">
    <file>flamegraph.css</file>
    <file>flamegraph.js</file>
  </gresource>
</gresources>
