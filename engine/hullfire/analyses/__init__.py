"""One module per analysis, each with `analyse(dataset, options, progress)`."""
