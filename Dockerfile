ARG PYTHON_IMAGE=python:3.13-slim-trixie

FROM ${PYTHON_IMAGE} AS build
ARG PIP_INDEX_URL
ENV PIP_CERT=/etc/ssl/certs/ca-certificates.crt PIP_NO_CACHE_DIR=1 PIP_ROOT_USER_ACTION=ignore
WORKDIR /src
# The pip that installs stays behind in this stage.
RUN python -m venv /opt/pip && python -m venv --without-pip /opt/revmend
# Of this folder, .dockerignore lets in only the README and a private CA.
COPY deploy/config/ config/
RUN if [ -f config/ca.pem ]; then cat config/ca.pem >>"$PIP_CERT"; fi
COPY requirements.lock ./
# pip compiles the bytecode, which could not be written later on a read-only root.
RUN /opt/pip/bin/pip --python /opt/revmend/bin/python install --compile --no-deps \
    --only-binary :all: --requirement requirements.lock
COPY . ./
RUN /opt/pip/bin/pip --python /opt/revmend/bin/python install --compile --no-deps . \
    && install --mode 644 deploy/compose/passwords.py /opt/revmend/passwords.py

FROM ${PYTHON_IMAGE}
ARG DEBIAN_MIRROR=http://deb.debian.org
# curl is for the health check, and bubblewrap for the opt-in sandbox.
RUN sed --in-place "s|http://deb.debian.org|$DEBIAN_MIRROR|" /etc/apt/sources.list.d/debian.sources \
    && apt-get update \
    && apt-get install --yes --no-install-recommends bubblewrap ca-certificates curl git \
    && rm -rf /var/lib/apt/lists/*
# Python's image comes without the standard library's bytecode.
RUN python -m compileall -q -x '/(tests?|site-packages)/' \
    "$(python -c 'import sysconfig; print(sysconfig.get_path("stdlib"))')"
# A new volume takes its owner and mode from the folder on which it is mounted.
RUN groupadd --gid 10001 revmend \
    && useradd --uid 10001 --gid 10001 --no-log-init --home-dir /data --no-create-home revmend \
    && install --directory --owner 10001 --group 10001 --mode 750 \
    /data /run/secrets/postgres /run/secrets/redis
COPY --from=build /opt/revmend /opt/revmend
ENV PATH=/opt/revmend/bin:$PATH HOME=/data REVMEND_DATA_DIR=/data
USER 10001:10001
EXPOSE 8000
ENTRYPOINT ["revmend"]
CMD ["serve", "--host", "0.0.0.0"]
