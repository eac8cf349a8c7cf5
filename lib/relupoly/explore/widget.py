"""An explorer with a kernel behind it: ipywidgets controls, and frames computed on demand."""

import uuid
from collections.abc import Callable
from functools import partial
from html import escape
from typing import Any

import anywidget
import ipywidgets
import traitlets
from IPython.display import publish_display_data

from relupoly.explore import assets
from relupoly.explore.controls import Choice, Listed, Toggle
from relupoly.explore.layers import LayerError, Preset, State
from relupoly.explore.parts import still_html
from relupoly.explore.scene import Scene, opening_state, sharing_markup
from relupoly.explore.typed import Typed

# With no kernel behind a widget, JupyterLab writes "model not found" in its place.
_HIDE_DEAD_WIDGET = (
    "<style>.jp-OutputArea-child:has(+ * .explorer-stand-in):not(:has(.widget-vbox))"
    " { display: none !important }</style>"
)


class _Picture(anywidget.AnyWidget):
    _esm = assets.widget_script()
    _css = assets.stylesheet()
    scene = traitlets.Dict().tag(sync=True)
    # One trait for the whole frame, so that the browser never paints half of it.
    frame = traitlets.Dict().tag(sync=True)
    dragged = traitlets.Dict().tag(sync=True)


class LiveExplorer:
    """Keeps the picture in step with the controls, and tells `on_move` where they stand."""

    def __init__(self, scene: Scene, on_move: Callable[[State], object] = id) -> None:
        self._scene, self._on_move, self._moving = scene, on_move, False
        self._still = f"still-{uuid.uuid4().hex[:8]}"
        markup = (
            f'<figure class="explorer" data-name="{scene.name}">{scene.picture}'
            f"<style>.{self._still} {{ display: none }}</style>"
            '<div class="explorer-error" role="alert"></div>'
            f'<div class="explorer-actions">{sharing_markup()}</div>'
            '<div class="explorer-status" role="status"></div></figure>'
        )
        about = {"controls": scene.parts["controls"], "handles": scene.handles()}
        self.picture = _Picture(scene={"markup": markup, **about})
        self.picture.observe(self._on_drag, names="dragged")
        self._shown = opening_state(scene.controls)
        self.faults: dict[str, Any] = {}
        self.inputs = {name: self._input(name) for name in scene.controls}
        self.buttons = [_button(p.label, partial(self._press, p)) for p in scene.presets]
        self.buttons.append(_button("Reset", lambda: self._move(opening_state(scene.controls))))
        row = ipywidgets.HBox(self.buttons, layout={"flex_flow": "row wrap"})
        rows = [
            ipywidgets.HBox([widget, self.faults[name]], layout={"flex_flow": "row wrap"})
            if name in self.faults
            else widget
            for name, widget in self.inputs.items()
        ]
        self.box = ipywidgets.VBox([*rows, row, self.picture], layout={"max_width": "760px"})
        self._redraw()

    def show(self, text: str) -> None:
        """Put out the widget, and then a still picture, which the widget hides while it is shown.

        A saved notebook keeps the still. It is an output of its own, since Jupyter does not fall
        back on the other forms of an output whose widget has gone.
        """
        still = still_html(self._scene.parts)
        stand_in = f'<div class="explorer-stand-in {self._still}">{_HIDE_DEAD_WIDGET}{still}</div>'
        publish_display_data(self.box._repr_mimebundle_() | {"text/plain": ""})
        publish_display_data({"text/html": stand_in, "text/plain": text})

    def _input(self, name: str) -> Any:
        control, label = self._scene.controls[name], self._scene.label(name)
        if isinstance(control, Toggle):
            widget = ipywidgets.Checkbox(bool(control.start), description=label, indent=False)
        elif isinstance(control, Typed):
            widget = ipywidgets.Text(
                control.editable(control.start),
                description=label,
                continuous_update=False,
                style={"description_width": "11em"},
            )
            self.faults[name] = ipywidgets.HTML()
        else:
            assert isinstance(control, Listed)
            is_menu = isinstance(control, Choice)
            widget = (ipywidgets.Dropdown if is_menu else ipywidgets.SelectionSlider)(
                options=list(zip(control.texts, control.values, strict=True)),
                index=control.start,
                description=label,
                style={"description_width": "11em"},
                layout={"width": "max-content" if is_menu else "98%"},
            )
        widget.observe(partial(self._on_change, name), names="value")
        return widget

    def _on_change(self, name: str, _: object) -> None:
        if self._moving:
            return
        if name in self.faults:
            self._redraw(name)
        else:
            self._slide({})

    def _on_drag(self, _: object) -> None:
        if indices := self.picture.dragged:
            self.picture.dragged = {}  # so that the same drag counts again
            self._slide(indices)

    def _slide(self, indices: dict[str, int]) -> None:
        """Text that was refused must not hold up the other controls."""
        self._move({field: self._shown[field] for field in self.faults} | indices)

    def _setting(self, name: str) -> Any:
        return self._scene.controls[name].setting(name, self.inputs[name].value)

    def _move(self, state: State) -> None:
        self._moving = True
        try:
            for name, setting in state.items():
                control = self._scene.controls[name]
                shown = control.editable if isinstance(control, Typed) else control.value
                self.inputs[name].value = shown(setting)
        finally:
            self._moving = False
        self._redraw()

    def _press(self, preset: Preset) -> None:
        try:
            self._move(preset.apply(self._shown))
        except LayerError as error:
            self._refuse(None, str(error))

    def _refuse(self, field: str | None, sentence: str) -> None:
        if field:
            self.faults[field].value = f'<span role="alert">{escape(sentence)}</span>'
        else:
            self.picture.frame = self.picture.frame | {"error": sentence}

    def _redraw(self, field: str | None = None) -> None:
        for fault in self.faults.values():
            fault.value = ""
        state, frames, errors = {}, [], []
        for name in self.inputs:
            try:
                state[name] = self._setting(name)
            except ValueError as error:
                return self._refuse(name, str(error))
        for layer in self._scene.layers:
            try:
                frames.append(layer.at(state))
            except LayerError as error:
                is_refusal = self._scene.scope.has_twins and isinstance(error.__cause__, ValueError)
                if is_refusal and self.picture.frame:
                    return self._refuse(field, str(error.__cause__))
                frames.append("")
                errors.append(str(error))
        self._shown = state
        self._on_move(state)
        faults = "\n".join(dict.fromkeys(errors))  # a mark's arrowhead repeats its error
        self.picture.frame = {"state": state, "layers": frames, "error": faults}
        return None


def _button(label: str, action: Any) -> Any:
    button = ipywidgets.Button(description=label, layout={"width": "auto"})
    button.on_click(lambda _: action())
    return button
