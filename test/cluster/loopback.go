package cluster

import (
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
)

// FreeAddresses returns n different loopback addresses, as host:port, that nothing listens on just now.
func FreeAddresses(n int) ([]string, error) {
	addresses := make([]string, n)
	for i := range addresses {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer closeQuietly(listener)
		addresses[i] = listener.Addr().String()
	}
	return addresses, nil
}

// trusting verifies no certificate, since the programs sign their own.
var trusting = &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}}

// Fetch returns the body of a page that one of the cluster's programs serves. Any status but 200 is an error.
func Fetch(ctx context.Context, url string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	response, err := trusting.Do(request)
	if err != nil {
		return nil, err
	}
	defer closeQuietly(response.Body)
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("GET %s: %s", url, response.Status)
	}
	return io.ReadAll(response.Body)
}
