"""The job protocol's message format, without numpy. docs/job-protocol.md describes it."""

from __future__ import annotations

import json
from array import array
from typing import Any

GREETING = b"hullfire-job 1\n"


def encode(header: dict[str, Any]) -> bytes:
    """Arrays travel as doubles. SPSS with Python 3 runs on little-endian machines."""
    arrays: list[array[float]] = []
    total = 0

    def placeholder(numbers: array[float]) -> dict[str, Any]:
        nonlocal total
        arrays.append(numbers)
        first, total = total, total + len(numbers)
        return {"$doubles": [first, len(numbers)]}

    line = json.dumps(header, default=placeholder) + "\n"
    return b"".join([GREETING, line.encode("ascii"), *arrays])


def decode(message: bytes) -> Any:
    """Numbers come back as views into the message. Raises ValueError unless it is whole."""
    end = message.index(b"\n", len(GREETING)) + 1
    if (len(message) - end) % 8:
        raise ValueError("the reply is cut short")
    doubles = memoryview(message)[end:].cast("d")

    def view(item: dict[str, Any]) -> Any:
        if "$doubles" not in item:
            return item
        first, count = item["$doubles"]
        if first + count > len(doubles):
            raise ValueError("the reply is cut short")
        return doubles[first : first + count]

    return json.loads(message[len(GREETING) : end], object_hook=view)
