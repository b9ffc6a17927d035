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
  <mime-type type="application/x-perfetto-trace">
    <comment>Perfetto trace</comment>
    <glob pattern="*.pftrace"/>
    <glob pattern="*.perfetto-trace"/>
    <!-- No pattern for *.pb: other programs use that ending, and even a light one wins where it is the only one.
         The format has no signature either, so these are the first packets that its usual writers give it. -->
    <magic priority="40">
      <match type="byte" offset="0" value="0x0a">
        <!-- A clock snapshot, which starts with the trace's clock or with a reading. -->
        <match type="string" offset="2:3" value="\x32\x00\x10\x00\x0a\x00\x08" mask="0xff80fff8ffe0ff"/>
        <match type="string" offset="2:3" value="\x32\x00\x0a\x00\x08\x00\x10" mask="0xff80ffe0fff8ff"/>
        <!-- A track's descriptor. -->
        <match type="string" offset="2:3" value="\xe2\x03\x00\x08" mask="0xffff80ff"/>
        <!-- The defaults of sequence 1, as Spanlane writes them. -->
        <match type="string" offset="2" value="\x50\x01\x68\x01\xda\x03"/>
      </match>
    </magic>
  </mime-type>
  <mime-type type="application/x-spanlane-share">
    <comment>Shared Spanlane trace</comment>
    <sub-class-of type="application/zstd"/>
    <glob pattern="*.spanlane"/>
  </mime-type>
</mime-info>
