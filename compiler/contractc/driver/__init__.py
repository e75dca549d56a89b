"""Running a compile: reading the config, finding the emitters, and recording the inputs for `--watch`."""
