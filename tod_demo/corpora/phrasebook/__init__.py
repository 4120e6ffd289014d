"""Labelled messages generated from the phrasebook. README.md beside this file gives its format."""
