"""Readers and writers for corpus formats."""
