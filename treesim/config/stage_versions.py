"""Every stage's version. Raise one whenever a change to the code changes that stage's output.

All cache keys, in the pipeline and in the API, take their versions from here.
"""

STAGE_VERSIONS = {
    "Download": 1,
    "FetchModel": 5,
    "ReadPairs": 5,
    "Parse": 4,
    "CorpusStats": 1,
    "Embed": 4,
    "TrainTags": 1,
    "AssembleTrees": 8,
    "Entail": 3,
    "Examples": 2,
    "OwnExamples": 1,
    "Train": 1,
    "Join": 1,
    "Judge": 1,
    "Score": 4,
    "Check": 4,
    "Grade": 3,
    "Verify": 4,
    "VerifyBaseline": 2,
    "Lookup": 1,
    "Evaluate": 4,
    "Report": 3,
}


def versions_through(stage: str) -> dict[str, int]:
    """Those of `stage` and of the stages before it."""
    names = list(STAGE_VERSIONS)
    return {name: STAGE_VERSIONS[name] for name in names[: names.index(stage) + 1]}
