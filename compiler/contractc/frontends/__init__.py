"""Front-ends read sources into drafts of the IR. They know nothing of any target."""
