<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-measureme-profile">
    <comment>rustc self-profile</comment>
    <glob pattern="*.mm_profdata"/>
    <magic priority="60">
      <match type="string" offset="0" value="MMPD">
        <!-- The upper half of the 32-bit version, which text that starts with these letters lacks. -->
        <match type="little16" offset="6" value="0"/>
      </match>
    </magic>
  </mime-type>
  <mime-type type="application/x-chrome-trace+json">
    <comment>Chrome trace</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="*.trace.json"/>
    <!-- Lighter than application/json's own pattern, so it only holds where the content agrees. -->
    <glob pattern="*.json" weight="40"/>
    <magic priority="60">
      <match type="string" offset="0:8" value="{">
        <match type="string" offset="0:4000" value="&quot;traceEvents&quot;"/>
      </match>
      <match type="string" offset="0:8" value="[">
        <match type="string" offset="0:1000" value="&quot;ph&quot;">
          <match type="string" offset="0:1000" value="&quot;pid&quot;"/>
        </match>
      </match>
    </magic>
  </mime-type>
  <mime-type type="application/x-v8-cpuprofile+json">
    <comment>V8 CPU profile</comment>
    <sub-class-of type="application/json"/>
    <glob pattern="*.cpuprofile"/>
  </mime-type>
</mime-info>
