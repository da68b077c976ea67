# Build from the repository's root: docker build -f addon/Dockerfile -t activity-discovery .
# The base needs glibc, as the camera and model libraries have no musl wheels.
ARG BASE=docker.io/library/debian:trixie-slim

FROM ${BASE} AS system
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates libusb-1.0-0 pulseaudio-utils python3 tzdata \
    && rm -rf /var/lib/apt/lists/*

# hdbscan has no wheel for aarch64, so this stage has a compiler.
FROM system AS build
RUN apt-get update && apt-get install --yes --no-install-recommends build-essential python3-dev python3-venv
WORKDIR /source
COPY requirements/engine.txt ./
RUN python3 -m venv /opt/engine && /opt/engine/bin/pip install --no-cache-dir -r engine.txt
COPY pyproject.toml README.md LICENSE ./
COPY sensor_bridge sensor_bridge
COPY addon/activity_engine addon/activity_engine
RUN /opt/engine/bin/pip install --no-cache-dir --no-deps .
# What is never loaded: depthai's copies for other Pythons, test suites and pip.
RUN cd /opt/engine/lib/python3*/site-packages \
    && find . -maxdepth 1 -name 'depthai.cpython-*' ! -name "depthai$(python3-config --extension-suffix)" -delete \
    && find scipy sklearn -type d -name tests -prune -exec rm -r {} + \
    && /opt/engine/bin/pip uninstall --yes pip

FROM system
ARG BUILD_ARCH
ARG BUILD_VERSION
LABEL io.hass.type=app io.hass.arch=${BUILD_ARCH} io.hass.version=${BUILD_VERSION}
COPY --from=build /opt/engine /opt/engine
# Downloaded models outlast updates, and any saved by hand go in the add-on's configuration folder.
ENV PATH=/opt/engine/bin:${PATH} XDG_CACHE_HOME=/data/downloads ACTIVITY_DISCOVERY_MODELS=/config
VOLUME /data
EXPOSE 8099
CMD ["activity-discovery", "serve", "--data", "/data", "--host", "0.0.0.0"]
