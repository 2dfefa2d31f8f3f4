repos:
  - repo: local
    hooks:
      - id: ghlint
        name: ghlint
        entry: ghlint check --force-exclude
        language: system
        files: (?i)\.(src|gs|ms)$
        require_serial: true
