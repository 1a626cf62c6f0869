# podman build -t scalerace .      or      docker build -t scalerace -f Containerfile .
FROM debian:bookworm-slim AS build
WORKDIR /src
COPY . .
RUN ./quickstart build && make --directory build dist-binary

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install --yes --no-install-recommends gnuplot-nox fonts-liberation \
    && rm -rf /var/lib/apt/lists/* \
    && install --directory --owner 65532 --group 65532 /work
COPY --from=build /src/build/scalerace-linux-* /usr/local/bin/scalerace
USER 65532:65532
WORKDIR /work
ENTRYPOINT ["scalerace"]
CMD ["--help"]
