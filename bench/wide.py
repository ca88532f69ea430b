"""Workloads that nothing was tuned for: random recipes, and ladders of widths."""

import random

from . import Json
from .program import Setting
from .workloads import AUTO_NEAR_BEST, FIXED_WORK, SPARSE, Target, Workload

LADDERS = {"online": FIXED_WORK | {"bits": 4}, "batch": SPARSE | {"bits": 20, "train_size": 256}}
_EFFORT = 0.25
_WIDTHS = [*range(1, 41), *(edge + step for edge in (64, 128, 256) for step in (-1, 0, 1))]


def ladder(name: str, setting: Setting) -> list[Workload]:
    return [
        Workload(
            f"ladder-{name}",
            str(width),
            setting,
            LADDERS[name] | {"hidden": [width]},
            effort=_EFFORT,
        )
        for width in _WIDTHS
    ]


def random_recipe(seed: int, setting: Setting) -> Workload:
    draw = random.Random(seed)
    task = draw.choice(["parity", "parity", "sparse_parity", "encoder", "table"])
    spec: Json = {"task": task, "stop": "cap"}
    table = None
    if task == "table":
        table = draw.randint(20, 500), draw.randint(2, 30), draw.randint(1, 3)
        rows, inputs, outputs = table
        spec |= {"data": "table.csv", "outputs": outputs}
    elif task == "sparse_parity":
        rows, inputs, outputs = draw.randint(50, 500), draw.randint(10, 50), 1
        spec |= {"bits": inputs, "train_size": rows, "input_levels": [-1, 1]}
    else:
        inputs = draw.randint(2, 8) if task == "parity" else draw.randint(4, 24)
        rows, outputs = (2**inputs, 1) if task == "parity" else (inputs, inputs)
        spec["bits"] = inputs

    depth = draw.choice([1, 1, 1, 2, 2, 3, 4])
    widest = 8 if depth == 1 else 6  # as a power of two
    spec["hidden"] = [round(2 ** draw.uniform(1, widest)) for _ in range(depth)]
    spec |= _random_training(draw, rows)
    shape = "-".join(map(str, [inputs, *spec["hidden"], outputs]))
    words = [spec[key] for key in ("activation", "loss", "optimizer", "order", "precision")]
    words += [f"batch {spec['batch']}", f"check {spec['check']}"]
    words += [key for key in ("alpha", "weight_decay", "curves") if spec.get(key)]
    title = f"{seed}: {task} of {rows} rows, {shape}, {', '.join(words)}"
    peers, targets = ("jax-vmap",), (Target("jax-vmap", least=1), AUTO_NEAR_BEST)
    return Workload("wide", title, setting, spec, peers, targets, table=table, effort=_EFFORT)


def _random_training(draw: random.Random, rows: int) -> Json:
    """The rates are low, so that runs stay finite and rounding does not part them from a peer's."""
    optimizer = draw.choice(["sgd", "sgd", "adam", "rprop"])
    # Hinge gradients often cancel, and the other two would turn their rounding into whole steps.
    losses = ["squared", "cross_entropy"] + (["hinge"] if optimizer == "sgd" else [])
    batch = draw.choice([1, 1, draw.randint(2, min(rows, 64)), min(rows, 32), "full"])
    keys: Json = {
        "activation": draw.choice(["sigmoid", "tanh", "relu"]),
        "init": "fan_in",
        "loss": draw.choice(losses),
        "optimizer": optimizer,
        "eta": 0.02 if optimizer == "sgd" else 0.002,
        "weight_decay": draw.choice([0, 0, 0.001]),
        "batch": "full" if optimizer == "rprop" else batch,
        "reduction": "mean",
        "precision": draw.choice(["float32"] * 3 + ["float64"]),
        "check": draw.choice(["after", "after", "during"]),
    }
    keys["order"] = "fixed" if keys["batch"] == "full" else draw.choice(["fixed", "shuffle"])
    if optimizer == "sgd":
        keys["alpha"] = draw.choice([0, 0.9])
    if draw.random() < 0.25:
        keys["curves"] = {"seeds": 10}
    return keys
