"""Against a server of our own on loopback, which can misbehave on request."""

import hashlib
import shutil
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from rich.progress import Progress

from homebody.core.errors import HomebodyError
from homebody.data.alfred import importer
from homebody.data.downloads import RETRIES, Download, fetch

BODY = b"homebody" * 20_000


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        fault = self.server.faults.pop(0) if self.server.faults else None
        body = self.server.files[self.path]
        self.send_response(503 if fault == "busy" else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write({"cut": body[: len(body) // 2], "garbled": body[::-1]}.get(fault, body))

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(time, "sleep", lambda _: None)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.faults, server.requests = {}, [], []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def offer(server, name, body, pinned=True):
    server.files[f"/{name}"] = body
    url = f"http://127.0.0.1:{server.server_port}/{name}"
    return Download(name, url, hashlib.sha256(body).hexdigest() if pinned else None)


@pytest.fixture
def upstream(server, release, tmp_path, monkeypatch):
    """The release, served the way that its two hosts serve it."""
    boxes = release / importer.OBJECT_BOXES
    monkeypatch.setattr(importer, "OBJECT_BOXES_DOWNLOAD", offer(server, boxes.name, boxes.read_bytes()))
    boxes.unlink()
    archive = Path(shutil.make_archive(tmp_path / "alfred", "gztar", release))
    monkeypatch.setattr(
        importer, "RELEASE_DOWNLOAD", offer(server, archive.name, archive.read_bytes(), False)
    )
    return server


@pytest.mark.parametrize("faults", [[], ["busy"], ["cut"], ["garbled"], ["busy", "cut", "garbled"]])
def test_a_download_is_retried_until_it_is_right(server, tmp_path, faults):
    server.faults += faults
    progress = Progress(disable=True)
    assert fetch(offer(server, "file", BODY), tmp_path, progress).read_bytes() == BODY
    assert len(server.requests) == len(faults) + 1
    assert [task.percentage for task in progress.tasks] == [100]


@pytest.mark.parametrize(("fault", "message"), [("busy", "503"), ("cut", "Cannot"), ("garbled", "SHA-256")])
def test_a_download_that_keeps_failing_leaves_no_file(server, tmp_path, fault, message):
    server.faults += [fault] * (RETRIES + 1)
    with pytest.raises(HomebodyError, match=message):
        fetch(offer(server, "file", BODY, pinned=fault != "cut"), tmp_path / "got", Progress(disable=True))
    assert not list((tmp_path / "got").iterdir())


def test_without_sources_both_files_are_downloaded_and_then_removed(upstream, home):
    assert importer.import_alfred().episode_ids("valid_seen") == ["trial_b/0", "trial_b/1"]
    assert len(upstream.requests) == 2
    assert not (home / "downloads" / "alfred").exists()


def test_a_checkout_of_the_benchmark_needs_only_the_boxes(upstream, release):
    assert importer.import_alfred([release]).rooms == ["FloorPlan3"]
    assert upstream.requests == [f"/{importer.OBJECT_BOXES}"]


def test_a_finished_download_is_kept_for_the_next_try(upstream):
    upstream.faults += [None] + ["busy"] * (RETRIES + 1)
    with pytest.raises(HomebodyError, match="503"):
        importer.import_alfred()
    importer.import_alfred()
    assert upstream.requests.count("/alfred.tar.gz") == 1


def test_a_garbled_archive_is_not_kept_for_the_next_try(upstream):
    upstream.faults.append("garbled")
    with pytest.raises(HomebodyError, match="damaged"):
        importer.import_alfred()
    assert importer.import_alfred().rooms == ["FloorPlan3"]
