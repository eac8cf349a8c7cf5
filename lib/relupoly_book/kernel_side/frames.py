"""What an explorer's own functions return, at a sample of its settings."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from matplotlib.axis import Axis

from relupoly.explore import Explorer, Formula, Lab, Number
from relupoly.explore.controls import Listed
from relupoly.explore.layers import State

_RANDOM_STATES = 3
_TWIN_STATES = 12  # more, since a lab's page computes for itself


def _setting(explorer: Explorer, name: str, fraction: float) -> Any:
    """The setting at this fraction of a control's range. A formula ranges over its presets."""
    control: Any = explorer._controls[name]
    if isinstance(control, Number):
        space = np.geomspace if control.low > 0 else np.linspace
        number = float(f"{space(control.low, control.high, 1001)[round(1000 * fraction)]:.4g}")
        return round(number) if control.whole else number
    if isinstance(control, Formula):
        opening = {key: each.start for key, each in explorer._controls.items()}
        settings = [control.start, *(preset.apply(opening)[name] for preset in explorer._presets)]
    elif isinstance(control, Listed):
        settings = list(range(len(control.values)))
    return settings[min(int(fraction * len(settings)), len(settings) - 1)]


def _states(explorer: Explorer) -> list[State]:
    """The opening state, both ends, and some in between."""
    rng, names = np.random.default_rng(0), explorer._controls
    count = _TWIN_STATES if isinstance(explorer, Lab) else _RANDOM_STATES
    fractions = [[0.0] * len(names), [1.0] * len(names), *rng.random((count, len(names)))]
    opening = {name: control.start for name, control in names.items()}
    others = [
        {name: _setting(explorer, name, at) for name, at in zip(names, row, strict=True)}
        for row in fractions
    ]
    pressed = [preset.apply(opening) for preset in explorer._presets if isinstance(explorer, Lab)]
    return [opening, *pressed, *others]


def _axis(axis: Axis, data: list[Any]) -> dict[str, Any]:
    """A scale may be any function, so it is saved as a table at the values that are drawn."""
    limits = np.array(axis.get_view_interval())
    about: dict[str, Any] = {"scale": axis.get_scale(), "limits": limits}
    if about["scale"] not in ("linear", "log"):
        values = np.unique(np.concatenate([limits, *map(np.ravel, data)]))
        with np.errstate(all="ignore"):
            about["table"] = np.array([values, axis.get_transform().transform(values)])
    return about


def _frame(explorer: Explorer, state: State) -> dict[str, Any]:
    marks = []
    for panel in explorer._panels:
        for mark in panel._marks:
            geometry: Any = mark.geometry
            if (kind := geometry.func.__name__) == "beyond":
                continue
            result = mark.layer.function(**mark.layer.settings(state))
            parts = [result] if kind in ("rule", "image") else result
            data = [np.asarray(part, float) for part in parts]
            axes = [_axis(axis, data) for axis in (panel.axes.xaxis, panel.axes.yaxis)]
            about = {"name": mark.layer.name, "kind": kind, "options": geometry.keywords}
            marks.append(about | {"data": data, "axes": axes})
    return {
        "state": state,
        "marks": marks,
        "readouts": [
            r.text(r.layer.function(**r.layer.settings(state))) for r in explorer._readouts
        ],
        "presets": [preset.apply(state) for preset in explorer._presets],
    }


def _frames(explorer: Explorer) -> list[dict[str, Any]]:
    """Without the states that a lab refuses."""
    frames = []
    for state in _states(explorer):
        try:
            frames.append(_frame(explorer, state))
        except ValueError:
            if not isinstance(explorer, Lab):
                raise
    return frames


def of_explorers(shown: Iterable[object]) -> dict[str, list[dict[str, Any]]]:
    """Some frames of each explorer among these, by its name."""
    return {each._name: _frames(each) for each in shown if isinstance(each, Explorer)}
