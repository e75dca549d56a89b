"""The grammar of the contract language, shipped as package data."""
