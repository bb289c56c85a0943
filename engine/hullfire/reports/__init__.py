"""One module per analysis, each with `describe(findings)`, which words the neutral report."""
