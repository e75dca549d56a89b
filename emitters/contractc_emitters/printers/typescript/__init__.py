"""Running generated TypeScript."""
