package facade

import (
	"context"

	"github.com/sworn-index/sworn/ops/service"
)

// The arguments, results and facts of the operations that report on sworn itself.
type (
	HealthResult       = service.HealthResult
	HealthCheck        = service.HealthCheck
	SelftestResult     = service.SelftestResult
	StatusResult       = service.StatusResult
	CapabilitiesResult = service.CapabilitiesResult
)

// Status reports the size of the index.
func (c *Client) Status(ctx context.Context, args NoArgs) (*Answer[StatusResult], error) {
	return ask(ctx, c, service.Status, args)
}

// ListCapabilities lists what this sworn can do.
func (c *Client) ListCapabilities(ctx context.Context, args NoArgs) (*Answer[CapabilitiesResult], error) {
	return ask(ctx, c, service.ListCapabilities, args)
}

// Health checks the store.
func (c *Client) Health(ctx context.Context, args NoArgs) (*Answer[HealthResult], error) {
	return ask(ctx, c, service.Health, args)
}

// Selftest tries each component on a built-in project and on the index.
func (c *Client) Selftest(ctx context.Context, args NoArgs) (*Answer[SelftestResult], error) {
	return ask(ctx, c, service.Selftest, args)
}
