site_name: bbridge
site_description: Let an agent use a person's real, logged-in browser over MCP
theme:
  name: mkdocs
  color_mode: auto
  user_color_mode_toggle: true
  highlightjs: false # It would load a script from another site.
markdown_extensions:
  - toc:
      permalink: "#"
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn
nav:
  - Home: index.md
  - Guides:
      - Install: install.md
      - Let a coding agent check your site: check-your-site.md
      - Get a table out of an application: get-a-table.md
      - Lend your browser with limits: lend-your-browser.md
      - Repeat a job as a routine: routines.md
      - Let an agent sign in: logins.md
      - Usage: usage.md
      - The popup: popup.md
      - Site rules: site-rules.md
      - Firefox: firefox.md
      - Publish in a store: stores.md
      - Give each agent a key: keys.md
      - Run a relay: relay.md
      - Connect a hosted assistant: hosted.md
      - Troubleshooting: troubleshooting.md
      - Moving from browser-bridge 0.4: moving.md
  - Reference:
      - Command line: command-line.md
      - Configuration: configuration.md
      - Tools: tools.md
      - Python client: python.md
      - Errors: errors.md
      - Wire protocol: protocol.md
      - Compatibility: compatibility.md
  - Background:
      - Security: security.md
      - Architecture: architecture.md
      - Performance: performance.md
      - Reliability: reliability.md
