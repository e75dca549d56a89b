name: contracts
on: [push, pull_request]
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install the backend and contractc
        run: pip install . "contractc @ git+https://example.com/contractc.git@COMMIT"
      - name: Check the generated files
        run: contractc check --diagnostics github
