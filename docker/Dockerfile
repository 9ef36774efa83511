# From the top of the repository: docker build -f docker/Dockerfile -t artflame .

FROM debian:12-slim AS build
WORKDIR /src
COPY .ci/ .ci/
RUN .ci/install-packages build deb
COPY . .
RUN make deb

FROM debian:12-slim
COPY --from=build /src/build/*.deb /tmp/
RUN apt-get update -qq \
    && apt-get install -y -qq --no-install-recommends ca-certificates curl /tmp/artflame_*.deb \
    && rm -rf /tmp/artflame_*.deb /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home --shell /usr/sbin/nologin artflame \
    && install -d -o artflame -g artflame -m 700 /data

# On this address the server starts only with a token, or with ARTFLAME_NO_AUTH=true.
ENV ARTFLAME_LISTEN=0.0.0.0:8080 ARTFLAME_DATA=/data
USER 10001
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=30s --timeout=5s \
    CMD curl -fsS --noproxy '*' -o /dev/null "http://127.0.0.1:${ARTFLAME_LISTEN##*:}/healthz"
ENTRYPOINT ["artflame"]
CMD ["serve"]
