"""The rows of the table. Each feature is a module whose `run` yields `Contest`s."""

FEATURES = (
    "words",
    "long-rows",
    "several-cues",
    "match",
    "duplicates",
    "learning",
    "changes",
    "opening",
    "patterns",
    "codes",
    "cues",
    "vectors",
    "solving",
)
ON_REQUEST = ("million",)
