"""Prints the seconds that each rival takes to check each payload, as JSON."""

import json
import time
import timeit

import checks
import fastjsonschema
from payloads import PAYLOADS

results = {}
for model, value in PAYLOADS.items():
    name = model.__name__.lower()
    rivals = {
        "is": getattr(checks, f"is_{name}_input"),
        "validate": getattr(checks, f"validate_{name}_input"),
        "Pydantic": model.__pydantic_validator__.validate_python,  # `model_validate` without its Python wrapper.
        "fastjsonschema": fastjsonschema.compile(model.model_json_schema()),
    }
    timers = {}
    for rival, check in rivals.items():
        assert check(value)
        timer = timeit.Timer("check(value)", timer=time.process_time, globals={"check": check, "value": value})
        timers[rival] = timer, max(1, timer.autorange()[0] // 200)
    rounds = [{rival: timer.timeit(calls) / calls for rival, (timer, calls) in timers.items()} for _ in range(300)]
    results[model.__name__] = {rival: min(times[rival] for times in rounds) for rival in rivals}
print(json.dumps(results))
