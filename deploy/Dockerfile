# From the top of the checkout: docker build -f deploy/Dockerfile -t tickhold .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -ldflags='-s -w' -o /tickhold ./cmd/tickhold

# Alpine, for its root certificates and for the health check's wget.
FROM alpine:3
RUN mkdir -m 700 /data && chown 65532:65532 /data
COPY --from=build /tickhold /usr/local/bin/tickhold
USER 65532:65532
WORKDIR /data
VOLUME /data
ENV TICKHOLD_GATEWAY_LISTEN=0.0.0.0:7480 TICKHOLD_STORE_DATA=/data
EXPOSE 7480
HEALTHCHECK --interval=10s --timeout=3s --start-period=30s CMD ["wget", "-q", "-O", "/dev/null", "http://127.0.0.1:7490/healthz"]
ENTRYPOINT ["tickhold"]
CMD ["serve"]
