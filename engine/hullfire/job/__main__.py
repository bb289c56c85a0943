"""`python -m hullfire.job`: a request on standard input, the reply on standard output."""

import sys

from hullfire.job.serve import serve

if __name__ == "__main__":
    sys.stdout.buffer.write(serve(sys.stdin.buffer.read()))
