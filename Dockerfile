# For those who build with Docker or Podman. make dist builds the same program into an image with neither.
FROM --platform=$BUILDPLATFORM docker.io/library/golang:1.27 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH
ARG VERSION=dev
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -buildvcs=false -o /taintkeeper \
    -ldflags "-s -w -X github.com/taintkeeper/taintkeeper/internal/version.Version=$VERSION" .

FROM scratch
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /taintkeeper /taintkeeper
COPY LICENSE /licenses/
USER 65532:65532
ENTRYPOINT ["/taintkeeper"]
