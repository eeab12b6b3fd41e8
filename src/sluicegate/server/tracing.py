"""Sends traces by OTLP over HTTP, if OpenTelemetry's standard variables name a collector."""

import contextlib
import os
from collections.abc import Iterator

_ENDPOINTS = ("OTEL_EXPORTER_OTLP_ENDPOINT", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT")


@contextlib.contextmanager
def exporting_traces() -> Iterator[None]:
    if not any(map(os.environ.get, _ENDPOINTS)):
        yield
        return

    from opentelemetry import trace
    from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    from opentelemetry.sdk.resources import Resource
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    class OursOnly(TracerProvider):
        """Libraries put error messages, and so data, into their spans."""

        def get_tracer(self, name: str, *args: object, **options: object) -> trace.Tracer:  # type: ignore[override]
            return super().get_tracer(name) if name == "sluicegate" else trace.NoOpTracer()

    name = os.environ.get("OTEL_SERVICE_NAME", "sluicegate")
    provider = OursOnly(resource=Resource.create({"service.name": name}))
    provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
    trace.set_tracer_provider(provider)
    try:
        yield
    finally:
        provider.shutdown()
