repos:
  - repo: local
    hooks:
      - id: contractc
        name: generated contracts are up to date
        entry: contractc check
        language: system
        pass_filenames: false
        always_run: true
