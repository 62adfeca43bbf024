# From the top of the repository: docker build -f deploy/Dockerfile -t rollbook .
FROM rust:1-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked --bin rollbook-server --bin rollbook --bin rollbook-bridge

FROM debian:bookworm-slim
# For webhooks, and for TLS to a database.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /source/target/release/rollbook-server /source/target/release/rollbook /source/target/release/rollbook-bridge /usr/local/bin/
RUN useradd --system --uid 765 rollbook && install -d -o rollbook -m 700 /data
USER 765
ENV ROLLBOOK_DATA=/data ROLLBOOK_LISTEN=0.0.0.0:7655
VOLUME /data
EXPOSE 7655
HEALTHCHECK --start-period=60s CMD ["bash", "-c", "exec 3<>/dev/tcp/127.0.0.1/7655 && printf 'GET /readyz HTTP/1.0\\r\\n\\r\\n' >&3 && grep -q ' 200 ' <&3"]
ENTRYPOINT ["rollbook-server"]
