# One image for gateways and runners. From the repository's root:
#   docker build --file deploy/Dockerfile --tag sluicegate:0.1.0 .
ARG BASE=python:3.11-slim-bookworm

FROM ${BASE} AS build
# "--ner" adds the models that find names and places.
ARG FETCH_FLAGS=""
ENV SLUICEGATE_CACHE=/opt/sluicegate/cache
WORKDIR /source
# Deno comes with these, as a wheel.
COPY requirements/runtime.txt requirements/
RUN python -m venv /opt/sluicegate \
 && /opt/sluicegate/bin/pip install --no-cache-dir --requirement requirements/runtime.txt
COPY . .
# `fetch` adds OPA, so that nothing is downloaded at run time.
RUN /opt/sluicegate/bin/pip install --no-cache-dir --no-deps . \
 && /opt/sluicegate/bin/sluicegate fetch ${FETCH_FLAGS} \
 && chmod -R a+rX /opt/sluicegate

FROM ${BASE}
COPY --from=build /opt/sluicegate /opt/sluicegate
RUN useradd --uid 10001 --user-group --home-dir /tmp --no-create-home sluicegate \
 && install --directory --owner 10001 --group 10001 --mode 0700 /var/lib/sluicegate
ENV PATH=/opt/sluicegate/bin:$PATH \
    SLUICEGATE_CACHE=/opt/sluicegate/cache \
    SLUICEGATE_CONFIG=/etc/sluicegate/config/sluicegate.toml
USER 10001:10001
WORKDIR /var/lib/sluicegate
EXPOSE 8750 8751 8752
ENTRYPOINT ["sluicegate"]
CMD ["serve"]
