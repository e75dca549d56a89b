"""The built-in emitters. They use `contractc.api` and nothing else of the compiler."""
