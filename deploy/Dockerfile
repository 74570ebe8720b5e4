# From the top of a clone: docker build --file deploy/Dockerfile --tag meant .
FROM python:3.11-slim-bookworm AS build
ARG EXTRAS=serve
WORKDIR /source
COPY pyproject.toml constraints.txt README.md LICENSE ./
COPY src src
RUN python -m venv /opt/meant \
    && /opt/meant/bin/pip install --no-cache-dir --constraint constraints.txt ".[${EXTRAS}]"

FROM python:3.11-slim-bookworm
COPY --from=build /opt/meant /opt/meant
RUN useradd --uid 10001 --create-home meant
USER 10001
# NumPy's own threads would count the host's cores, whatever the container's quota.
ENV PATH=/opt/meant/bin:$PATH OPENBLAS_NUM_THREADS=1
EXPOSE 5005
HEALTHCHECK --start-period=60s --timeout=5s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 5005); c.request('GET', '/readyz'); raise SystemExit(c.getresponse().status != 200)"]
# Arguments add to these, and a folder among them takes the place of MEANT_MODEL.
# It starts only with MEANT_TOKEN set, or with the argument --no-token.
ENV MEANT_MODEL=/models/model
ENTRYPOINT ["meant", "serve", "--host", "0.0.0.0", "--watch"]
