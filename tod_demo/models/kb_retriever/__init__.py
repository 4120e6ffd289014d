"""The KB retriever of Qin et al. 2019: choose one row, then copy from its columns. See docs/kb-retriever.md."""
