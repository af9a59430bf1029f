"""The words that say little by themselves."""

_PRONOUNS = """
    i me my myself  we us our ours ourselves  you your yours yourself yourselves  he him his himself
    she her hers herself  it its itself  they them their theirs themselves  who whom what which
"""
_DETERMINERS = "a an the this that these those all any both each few more most other some such own same"
_AUXILIARIES = """
    be am is are was were been being  have has had having  do does did doing  can will should
    's 're 'm 've 'll 'd ca wo
"""
_PREPOSITIONS = """
    about above after against at before below between by down during for from in into of off on out
    over through to under until up with
"""
_CONNECTIVES = "and as because but how if or so than when where while why"
_ADVERBS = "again further here just now once only then there too very"
STOP_WORDS = frozenset(" ".join([_PRONOUNS, _DETERMINERS, _AUXILIARIES, _PREPOSITIONS, _CONNECTIVES, _ADVERBS]).split())
