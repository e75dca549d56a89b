"""Testing generated files against the models that they came from.

    probes     values for one type, each with the verdict that it should get
    oracle     Pydantic's verdicts and dumps
    folders    the files on disk, each target's in its emitter's runner
    limits     spellings on which the targets are documented to differ
    excuses    whether a reported loss explains a disagreement
    session    all of it for each type, with shrinking

Values are made from the IR, but the verdicts on a model's input are Pydantic's alone. The IR only tells which stage
lost something, and so which losses could explain it.
"""
