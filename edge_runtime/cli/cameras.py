"""Every camera of a `run`, each on a thread of its own, so that none waits for another."""

import logging
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, nullcontext
from itertools import combinations
from typing import Generic, TypeVar

from edge_runtime.cli.options import require_extra
from edge_runtime.cli.service import Service
from edge_runtime.config import Config, Preview
from edge_runtime.config.file import MOST_CAMERAS
from edge_runtime.sources import Source
from edge_runtime.support.errors import GestureError, error_context
from edge_runtime.support.urls import is_url

log = logging.getLogger(__name__)

AnyService = TypeVar("AnyService", bound=Service)

RETRY_SECONDS = 10.0
"""Between tries to open a camera that has never worked. Some lock out quicker wrong logins."""
STOP_SECONDS = 5.0


class Cameras(Generic[AnyService]):
    """Building it checks every setting. What it opens is closed by `cleanup`."""

    def __init__(
        self,
        configs: Sequence[Config],
        cleanup: ExitStack,
        kind: Callable[[Config, ExitStack], AnyService],
    ) -> None:
        stacks = [ExitStack() for _ in configs]
        cleanup.callback(_side_by_side, [stack.close for stack in stacks])
        self.services: list[AnyService] = []
        for config, stack in zip(configs, stacks, strict=True):
            with error_context(config.name) if config.name else nullcontext():
                self.services.append(kind(config, stack))
        for first, second in combinations(self.services, 2):
            _refuse_clash(first, second)
        if preview := configs[0].preview:
            self._open_preview(preview, cleanup)
        _side_by_side(service.router.connect for service in self.services)
        self._stop = threading.Event()

    def run(self) -> None:
        """Until every source has ended, or nobody reads stdout any more."""
        by_source: dict[Source, list[Service]] = {}
        for service in self.services:
            by_source.setdefault(service.source, []).append(service)
            if service.live:
                service.recognizer.warm_up()
        if len(by_source) == 1:
            self._watch(self.services)
        else:
            self._watch_all(list(by_source.values()))

    def _watch(self, services: Sequence[Service]) -> None:
        """They share a source, which is opened once."""

        def tell_trouble(trouble: str | None) -> None:
            for service in services:
                service.source_changed(trouble)

        # A source that is opened again counts from 0, and the reports' times must go on.
        resumed = services[0].seconds and services[0].seconds + RETRY_SECONDS
        shared = len(services) > 1
        try:
            with closing(services[0].frames(tell_trouble)) as frames:
                for frame, seconds in frames:
                    for service in services:
                        if service.router.stdout.reader_gone:
                            self._stop.set()
                        if self._stop.is_set():
                            return
                        with error_context(service.config.name) if shared else nullcontext():
                            service.take(frame, resumed + seconds)
            for service in services:
                service.finish()
        finally:
            for service in services:
                service.interrupt()

    def _watch_all(self, groups: list[list[Service]]) -> None:
        failed: list[Service] = []
        threads = [
            threading.Thread(target=self._keep_watching, args=(group, failed), daemon=True)
            for group in groups
        ]
        try:
            for thread in threads:
                thread.start()
            while any(thread.is_alive() for thread in threads) and not self._stop.wait(0.2):
                pass
        finally:
            self._stop.set()
            deadline = time.monotonic() + STOP_SECONDS
            for thread, (service, *_) in zip(threads, groups, strict=True):
                # One that is waiting for its camera cannot be woken, and has nothing to end.
                while thread.is_alive() and not service.trouble and time.monotonic() < deadline:
                    thread.join(0.05)
        if failed:
            names = ", ".join(str(service.config.name) for service in failed)
            raise GestureError(f"The recording of {names} could not be played, as the log says.")

    def _keep_watching(self, services: list[Service], failed: list[Service]) -> None:
        while not self._stop.is_set():
            try:
                return self._watch(services)
            except GestureError as error:
                trouble = str(error)
            except Exception as error:  # The other cameras must outlive it.
                log.exception("%s stopped.", services[0].config.name)
                trouble = f"It failed ({type(error).__name__})."
            for service in services:
                service.source_failed(trouble)
            if not services[0].live:
                return failed.extend(services)
            self._stop.wait(RETRY_SECONDS)

    def _open_preview(self, settings: Preview, cleanup: ExitStack) -> None:
        require_extra("preview", "flask", "waitress")
        from edge_runtime.preview.server import PreviewServer

        server = cleanup.enter_context(closing(PreviewServer(settings)))
        for service in self.services:
            service.panel = server.add(service)
        log.info("The preview is at %s", server.url)


def _side_by_side(tasks: Iterable[Callable[[], object]]) -> None:
    """Each may wait seconds for a broker. When all are done, the first error is raised."""
    with ThreadPoolExecutor(MOST_CAMERAS) as pool:
        futures = [pool.submit(task) for task in tasks]
    for future in futures:
        future.result()


def _refuse_clash(first: Service, second: Service) -> None:
    both, place = f"{first.config.name} and {second.config.name}", first.source.place
    is_device = first.source.live and not is_url(str(place))
    if is_device and place == second.source.place and first.source != second.source:
        raise GestureError(
            f"{both} both use {first.source}, which opens only once. Give each its own camera, "
            "or give both the same lens_position, fps and ca_file."
        )
    one, other = first.router.mqtt, second.router.mqtt
    if one and other and one.identity == other.identity:
        raise GestureError(
            f"{both} have the same mqtt.name, so they would be one device. Remove it, and each "
            "goes by its own name."
        )
