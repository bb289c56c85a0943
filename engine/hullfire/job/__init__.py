"""The job protocol, through which SPSS and R run the engine. docs/job-protocol.md describes it."""
