"""The course's extension of the Jupyter server, which ``lab`` switches on.

It opens a learner's notebook where they left off, gives their kernel ``lab_kernel``, and hides
the menus that cannot work for them.
"""

import contextlib
import json
import secrets
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jupyter_client.kernelspec import NATIVE_KERNEL_NAME, KernelSpec, KernelSpecManager
from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.serverapp import ServerApp
from jupyter_server.utils import url_path_join
from jupyterlab_server.workspaces_handler import WorkspacesManager
from nbgrader.exchange.default import Exchange
from nbgrader.server_extensions.assignment_list.handlers import AssignmentList
from tornado.web import authenticated

from .lab import RESUME_URL
from .lessons import SOLUTIONS_FOLDER
from .place import last_place, record_place

_FOR_INSTRUCTORS = [
    "@jupyter/nbgrader:course-list",
    "@jupyter/nbgrader:create-assignment",
    "@jupyter/nbgrader:formgrader",
]
_FOR_THE_EXCHANGE = [
    "@jupyter/nbgrader:assignment-list",
    "@jupyter/nbgrader:menu",
    "@jupyter/nbgrader:validate-assignment",
]


class Resume(JupyterHandler):
    """Send the browser to the learner's place.

    JupyterLab scrolls to a cell only in a notebook that it restores from a workspace, and will
    not restore one that an old browser tab still holds. So each visit gets a new workspace.
    """

    @authenticated
    def get(self) -> None:
        place = last_place(Path(self.contents_manager.root_dir))
        name, notebook = f"visit-{secrets.token_hex(3)}", place.notebook
        tabs = {f"notebook:{notebook}": {"data": {"path": notebook, "factory": "Notebook"}}}
        workspace = json.dumps({"data": tabs, "metadata": {"id": name}})
        WorkspacesManager(self.settings["config"].LabApp.workspaces_dir).save(name, workspace)
        url = url_path_join(self.base_url, "lab/workspaces", name, "tree", quote(notebook))
        self.redirect(f"{url}#cell-id={quote(place.cell)}" if place.cell else url)


class KernelSpecs(KernelSpecManager):
    """The usual kernels, with the course's extension loaded in Python's."""

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        spec = super().get_kernel_spec(kernel_name)
        if kernel_name == NATIVE_KERNEL_NAME:
            spec.argv = [*spec.argv, f"--IPKernelApp.extra_extensions={__package__}.lab_kernel"]
        return spec


def before_save(model: dict[str, Any], path: str, contents_manager: Any, **_: Any) -> None:
    """Jupyter's ``pre_save_hook``."""
    if model["type"] == "notebook":
        record_place(Path(contents_manager.root_dir), path.strip("/"), model["content"]["cells"])


def hidden_plugins(folder: Path) -> list[str]:
    """The JupyterLab plugins that are of no use in this folder. A course's own folder has all."""
    if (folder / SOLUTIONS_FOLDER).is_dir():
        return []
    return _FOR_INSTRUCTORS + ([] if _has_exchange(folder) else _FOR_THE_EXCHANGE)


def _has_exchange(folder: Path) -> bool:
    """Whether the settings that Assignment List reads name an exchange, or the usual one exists."""
    assignments = AssignmentList()
    with contextlib.chdir(folder):
        config = assignments.load_config()
    is_named = "root" in config.Exchange or config.ExchangeFactory
    return bool(is_named) or Path(Exchange.root.default()).is_dir()


def _load_jupyter_server_extension(server: ServerApp) -> None:
    hidden = hidden_plugins(Path(server.root_dir))

    def hide(_: JupyterHandler, page: dict[str, Any]) -> dict[str, Any]:
        return page | {"disabledExtensions": [*page["disabledExtensions"], *hidden]}

    server.web_app.settings["page_config_hook"] = hide
    server.web_app.add_handlers(".*", [(url_path_join(server.base_url, RESUME_URL), Resume)])


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]
