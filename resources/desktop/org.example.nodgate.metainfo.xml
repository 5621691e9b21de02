<?xml version="1.0" encoding="UTF-8"?>
<!-- The project has no domain or home page, so its id lies under a reserved name. -->
<component type="desktop-application">
  <id>org.example.nodgate</id>
  <name>nodgate</name>
  <summary>Supervise coding agents</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      Run a coding agent in a sandbox, in a container or on another machine. Its traffic passes a filtering
      proxy, and a risky command or request waits for one click.
    </p>
    <p>Transcript, diff and signed receipts become a bundle that anyone can verify offline.</p>
  </description>
  <launchable type="desktop-id">nodgate.desktop</launchable>
  <provides>
    <binary>nodgate</binary>
    <binary>nodgate-gui</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
