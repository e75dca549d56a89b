"""contractc beside its peers. `make bench` runs it, and docs/benchmarks.md explains the rows."""
