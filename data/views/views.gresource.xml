<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/io/github/spanlane/Spanlane/views">
    <file>clang-functions.json</file>
    <file>clang-headers.json</file>
    <file>clang-templates.json</file>
    <file>clang-work-by-header.json</file>
    <file>miri-borrow-tracker-by-function.json</file>
    <file>miri-borrow-tracker.json</file>
    <file>miri-components.json</file>
    <file>miri-frames.json</file>
    <file>miri-functions.json</file>
    <file>miri-work-by-function.json</file>
    <file>rustc-activities.json</file>
    <file>rustc-items.json</file>
    <file>rustc-queries.json</file>
  </gresource>
</gresources>
