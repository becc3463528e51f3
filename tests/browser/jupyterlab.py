"""Running a JupyterLab server, and working in its notebooks as a learner does."""

import contextlib
import json
import os
import socket
import subprocess
import time

from kmeans_lessons.course.environment import use_this_environment
from kmeans_lessons.course.lab import lab_command

# Only a failing test waits this long.
PATIENCE_MS = 120_000

PANEL = "window.jupyterapp.shell.currentWidget"


@contextlib.contextmanager
def serve(folder, home, command=None):
    """Run JupyterLab with its settings and log in `home`; yield its address and token."""
    use_this_environment()
    environment = os.environ | _private_settings(home)
    log = home / "server.log"
    with log.open("w") as stream:
        server = subprocess.Popen(
            command or lab_command(folder),
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=stream,
            stderr=stream,
        )
    try:
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while "is running at" not in log.read_text():
            assert server.poll() is None and time.monotonic() < deadline, log.read_text()
            time.sleep(0.1)
        # The server writes this file before it announces itself.
        info = json.loads(next(home.glob("runtime/jpserver-*.json")).read_text())
        yield info["url"], info["token"]
    finally:
        server.terminate()
        try:
            server.wait(60)
        finally:
            server.kill()
            print(log.read_text())


def _private_settings(home):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = {
        "config/jupyter_server_config.json": {
            "ServerApp": {"ip": "127.0.0.1", "port": port},
            "LabApp": {
                "open_browser": False,
                "expose_app_in_browser": True,
                "extension_manager": "readonly",
                "news_url": None,
            },
        },
        # Keep every cell in the page, on screen or not.
        "settings/@jupyterlab/notebook-extension/tracker.jupyterlab-settings": {
            "windowingMode": "none"
        },
    }
    for name, values in settings.items():
        (home / name).parent.mkdir(parents=True)
        (home / name).write_text(json.dumps(values))
    return {
        "JUPYTER_CONFIG_DIR": str(home / "config"),
        "JUPYTER_DATA_DIR": str(home / "data"),
        "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
        "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(home / "workspaces"),
    }


class Lab:
    """A running server, and a browser tab to use it in."""

    def __init__(self, page, url, token, stop=None):
        self.page, self.url, self.token, self.stop = page, url, token, stop

    def choose(self, menu, *items):
        """Click through the main menu."""
        self.page.locator(".lm-MenuBar-itemLabel").get_by_text(menu, exact=True).click()
        for item in items:
            self.page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).last.click()

    def wait_until(self, is_done):
        """Wait for something outside the page. JupyterLab's usual autosave would come too late."""
        deadline = time.monotonic() + 60
        while not is_done():
            assert time.monotonic() < deadline
            self.page.wait_for_timeout(100)

    def visit(self, path=""):
        self.page.goto(f"{self.url}{path}?token={self.token}")

    def open_notebook(self, path):
        self.visit(f"lab/tree/{path}")
        return self.wait_for_notebook(path)

    def wait_for_notebook(self, path):
        """Wait until this notebook is in front and its kernel is ready."""
        self.page.wait_for_function(
            f"""path => window.jupyterapp && {PANEL}?.context?.path === path
                && {PANEL}.sessionContext?.session?.kernel?.status === "idle" """,
            arg=path,
        )
        self.page.locator("#jupyterlab-splash").wait_for(state="detached")
        return Notebook(self.page)


class Notebook:
    """The notebook in front. Cells go by their id."""

    def __init__(self, page):
        self.page = page

    def cell(self, cell_id):
        """Select a cell, bring it into view and return its locator."""
        self.page.evaluate(
            f"""async id => {{
                const notebook = {PANEL}.content;
                const index = notebook.widgets.findIndex(cell => cell.model.id === id);
                if (index < 0) throw new Error(`No cell has the id ${{id}}`);
                notebook.activeCellIndex = index;
                notebook.deselectAll();
                notebook.widgets[index].node.dataset.cellId = id;
                await notebook.scrollToItem(index);
            }}""",
            cell_id,
        )
        return self.page.locator(f'.jp-Cell[data-cell-id="{cell_id}"]')

    def type(self, cell_id, text):
        """Replace a cell's text from the keyboard."""
        self.cell(cell_id).locator(".cm-content").click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(text)
        self.page.keyboard.press("Escape")

    def run(self, cell_id):
        """Run a cell, wait for it to finish and return the locator of its output."""
        cell = self.cell(cell_id)
        self._command("notebook:run-cell")
        return cell.locator(".jp-OutputArea").first

    def run_up_to(self, cell_id):
        """Run the code cells above this one, going on past blank exercises."""
        ids = self.page.evaluate(
            f"{PANEL}.content.widgets.map(cell => [cell.model.id, cell.model.type])"
        )
        for above, kind in ids[: [name for name, _ in ids].index(cell_id)]:
            if kind == "code":
                self.run(above)

    def save(self):
        with self.page.expect_response(
            lambda reply: reply.request.method == "PUT" and "/api/contents/" in reply.url
        ) as saved:
            self.page.keyboard.press("ControlOrMeta+s")
        assert saved.value.ok

    def _command(self, name):
        self.page.evaluate(
            """([name, patience]) => Promise.race([
                window.jupyterapp.commands.execute(name).then(() => null),
                new Promise((_, fail) => setTimeout(fail, patience, `${name} did not finish`)),
            ])""",
            [name, PATIENCE_MS],
        )
