FROM --platform=$BUILDPLATFORM golang:1.27-alpine AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
# Without VERSION, the version is the one in the source.
ARG TARGETOS TARGETARCH VERSION
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -o /hookline \
    -ldflags "-s -w ${VERSION:+-X example.com/hookline/internal/model.Version=$VERSION}" ./cmd/hookline

FROM scratch
# Root certificates verify endpoints, and filters may name time zones.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /usr/local/go/lib/time/zoneinfo.zip /
COPY --from=build /hookline /usr/local/bin/
# The default, loopback, is out of a scraper's reach in a container. Keep this port unpublished.
ENV HOOKLINE_METRICS_LISTEN=:9464 ZONEINFO=/zoneinfo.zip
USER 65532:65532
EXPOSE 8080
ENTRYPOINT ["/usr/local/bin/hookline"]
CMD ["serve"]
