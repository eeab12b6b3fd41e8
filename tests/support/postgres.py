"""A real PostgreSQL server on loopback, made for one test run."""

import os
import shutil
import signal
import subprocess
import tempfile
import uuid
from pathlib import Path

import psycopg

from tests.support.machine import free_port, require, wait_until


class Postgres:
    def __enter__(self):
        debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        initdb = shutil.which("initdb") or (debian and debian[-1])
        require(initdb, "PostgreSQL is not installed")
        self.bin = Path(initdb).parent
        self.folder = Path(tempfile.mkdtemp(prefix="sluicegate-postgres-"))
        self.port = free_port()
        self.user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
        if self.user:
            shutil.chown(self.folder, self.user)
        assert self._run("initdb", "--auth=trust", "-U", "postgres", "-E", "UTF8", "-N").wait() == 0
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    def _run(self, program, *arguments):
        return subprocess.Popen(
            [self.bin / program, "-D", self.folder, *arguments],
            user=self.user,
            cwd="/",
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )

    def start(self):
        self.process = self._run("postgres", "-p", str(self.port), "-h", "127.0.0.1", "-k", "")
        wait_until(self._answers)

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        self.process.wait()

    def connect(self):
        return psycopg.connect(host="127.0.0.1", port=self.port, user="postgres", autocommit=True)

    def _answers(self):
        try:
            self.connect().close()
        except psycopg.OperationalError:
            return False
        return True

    def create(self):
        """The URL of a new, empty database."""
        name = f"test_{uuid.uuid4().hex}"
        with self.connect() as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"postgresql+psycopg://postgres@127.0.0.1:{self.port}/{name}"
