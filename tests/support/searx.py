"""The real searx on loopback, from Debian's `searx`. Its only engines are SQLite files, so it asks nobody else."""

import json
import socket
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from tests.support.processes import Processes, wait_until

HOME = Path("/usr/lib/python3/dist-packages/searx")


@contextmanager
def running_searx(folder, pages):
    """`pages` has rows of address, title and summary. Yields the server's address."""
    if not HOME.is_dir():
        pytest.skip("needs searx: install Debian's searx")
    with closing(sqlite3.connect(folder / "pages.sqlite")) as database, database:
        database.execute("CREATE VIRTUAL TABLE f USING fts5(url UNINDEXED, title, content)")
        database.executemany("INSERT INTO f VALUES (?, ?, ?)", pages)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    engine = {
        "name": "pages",
        "engine": "sqlite",
        "shortcut": "p",
        "categories": "general",
        "database": str(folder / "pages.sqlite"),
        "query_str": "SELECT url, title, content FROM f WHERE f MATCH :query",
        "result_template": "default.html",
        "timeout": 30,
    }
    settings = {
        "general": {"debug": False, "instance_name": "test"},
        "brand": dict.fromkeys(["git_url", "git_branch", "issue_url", "docs_url", "public_instances", "wiki_url"], ""),
        "search": {
            "safe_search": 0,
            "autocomplete": "",
            "default_lang": "",
            "ban_time_on_fail": 0,
            "max_ban_time_on_fail": 0,
        },
        "server": {
            "port": port,
            "bind_address": "127.0.0.1",
            "secret_key": "only-for-this-test",
            "base_url": False,
            "image_proxy": False,
            "http_protocol_version": "1.0",
            "method": "GET",
        },
        "ui": {
            "static_path": "/usr/share/python3-searx/static",
            "templates_path": "/usr/share/python3-searx/templates",
            "default_theme": "oscar",
            "default_locale": "",
        },
        "outgoing": {"request_timeout": 30, "useragent_suffix": ""},
        "engines": [engine],
        "locales": {"en": "English"},
        "doi_resolvers": {"none": "http://127.0.0.1/"},
        "default_doi_resolver": "none",
    }
    (folder / "settings.yml").write_text(json.dumps(settings))
    with Processes(folder) as processes:
        environment = {"SEARX_SETTINGS_PATH": str(folder / "settings.yml"), "PYTHONUNBUFFERED": "1"}
        process, log = processes.start("/usr/bin/python3", "-m", "searx.webapp", env=environment)
        wait_until(lambda: "Serving Flask app" in log.read_text() or process.poll() is not None)
        assert process.poll() is None, log.read_text()
        yield f"http://127.0.0.1:{port}"
