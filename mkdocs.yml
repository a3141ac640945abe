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
  - Start:
      - Overview and terms: index.md
      - Install: install.md
      - The popup and the options page: popup.md
      - Troubleshooting: troubleshooting.md
  - Guides:
      - Let a coding agent check your site: check-your-site.md
      - Get a table out of an application: get-a-table.md
      - Repeat a job as a routine: routines.md
      - Let an agent sign in: logins.md
      - Lend your browser with limits: lend-your-browser.md
      - Give each agent a key: keys.md
      - Run a relay: relay.md
      - Connect a hosted assistant: hosted.md
      - Publish in a store: stores.md
      - Move from browser-bridge 0.4: moving.md
  - Reference:
      - Usage: usage.md
      - Tools: tools.md
      - Errors: errors.md
      - Site rules: site-rules.md
      - Command line: command-line.md
      - Configuration: configuration.md
      - Python client: python.md
      - Firefox: firefox.md
      - Wire protocol: protocol.md
      - Compatibility: compatibility.md
  - Design:
      - Security: security.md
      - Architecture: architecture.md
      - Performance: performance.md
      - Reliability: reliability.md
