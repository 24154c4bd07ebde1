package facade

import (
	"context"

	"github.com/sworn-index/sworn/ops/access"
)

// The arguments, results and facts of the operations that describe routes, and who can reach them.
type (
	RoutesArgs        = access.RoutesArgs
	RoutesResult      = access.RoutesResult
	Route             = access.Route
	PolicyTraceArgs   = access.PolicyTraceArgs
	PolicyTraceResult = access.PolicyTraceResult
	PolicyStep        = access.PolicyStep
	RouteVerdict      = access.RouteVerdict
	Cause             = access.Cause
	SettingNote       = access.SettingNote
	VerdictCounts     = access.VerdictCounts
)

// Routes lists the HTTP routes.
func (c *Client) Routes(ctx context.Context, args RoutesArgs) (*Answer[RoutesResult], error) {
	return ask(ctx, c, access.Routes, args)
}

// PolicyTrace tells who can reach a route, or lists the routes that nothing is known to guard.
func (c *Client) PolicyTrace(ctx context.Context, args PolicyTraceArgs) (*Answer[PolicyTraceResult], error) {
	return ask(ctx, c, access.PolicyTrace, args)
}
