# The `-system` hooks use the ghlint on PATH; the others build it with cargo.
# docs/ci.md shows the hook that installs a wheel.
- id: ghlint
  name: ghlint
  description: Check GreyScript
  entry: ghlint check --force-exclude
  language: rust
  files: &sources (?i)\.(src|gs|ms)$
  require_serial: true

- id: ghlint-fix
  name: ghlint --fix
  description: Check GreyScript and apply the safe fixes
  entry: ghlint check --force-exclude --fix
  language: rust
  files: *sources
  require_serial: true

- id: ghlint-system
  name: ghlint
  description: Check GreyScript with the installed ghlint
  entry: ghlint check --force-exclude
  language: system
  files: *sources
  require_serial: true

- id: ghlint-fix-system
  name: ghlint --fix
  description: Check GreyScript and apply the safe fixes with the installed ghlint
  entry: ghlint check --force-exclude --fix
  language: system
  files: *sources
  require_serial: true

- id: ghlint-format
  name: ghlint format
  description: Format GreyScript
  entry: ghlint format --force-exclude
  language: rust
  files: *sources
  require_serial: true

- id: ghlint-format-system
  name: ghlint format
  description: Format GreyScript with the installed ghlint
  entry: ghlint format --force-exclude
  language: system
  files: *sources
  require_serial: true
