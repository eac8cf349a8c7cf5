"""Sparing Sphinx and its extensions some needless work. None of this changes what is written."""

from functools import cache
from typing import Any

from docutils import nodes
from pybtex.backends import plaintext
from pybtex.plugin import register_plugin
from sphinx.application import Sphinx
from sphinx.domains.std import StandardDomain
from sphinx.environment import BuildEnvironment


class _KeepingPages:
    """An environment that loads a page once. It is for code that changes no page."""

    def __init__(self, env: BuildEnvironment) -> None:
        self._env, self.get_doctree = env, cache(env.get_doctree)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._env, name)


class _Labels(StandardDomain):
    """Sphinx loads a whole page for each number that it takes from there."""

    def __init__(self, env: BuildEnvironment) -> None:
        super().__init__(env)
        self._for_numbers = _KeepingPages(env)

    def resolve_xref(self, env: Any, page: str, builder: Any, kind: str, *rest: Any) -> Any:
        env = self._for_numbers if kind == "numref" else env
        return super().resolve_xref(env, page, builder, kind, *rest)


def _cut_loose(app: Sphinx, tree: nodes.document) -> None:
    """Or all the pages would be saved again in the environment, and that in the library's page."""
    for entry in getattr(app.env, "sphinx_exercise_registry", {}).values():
        if entry["docname"] == app.env.docname:
            entry["node"] = entry["node"].deepcopy()
            for node in entry["node"].findall():
                node.document = None
    for node in tree.findall():
        node.document = tree


def connect(app: Sphinx) -> None:
    """Register these rules."""
    app.connect("doctree-read", _cut_loose, priority=950)
    app.add_domain(_Labels, override=True)
    # Otherwise each citation looks for it through all the installed packages.
    register_plugin("pybtex.backends", "plaintext", plaintext.Backend, force=True)
