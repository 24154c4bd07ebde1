package facade

import (
	"context"

	"github.com/sworn-index/sworn/ops"
	"github.com/sworn-index/sworn/ops/navigation"
)

// The arguments, results and facts of the operations that find and read code.
type (
	SymbolArgs     = navigation.SymbolArgs
	SymbolResult   = navigation.SymbolResult
	ReferencesArgs = navigation.ReferencesArgs
	CallersArgs    = navigation.CallsArgs
	CalleesArgs    = navigation.CallsArgs
	EdgesResult    = ops.EdgesResult
	CalleesResult  = navigation.CalleesResult
	MembersArgs    = navigation.MembersArgs
	MembersResult  = navigation.MembersResult
	ImpactArgs     = navigation.ImpactArgs
	ImpactResult   = navigation.ImpactResult
	LiveReadArgs   = navigation.LiveReadArgs
	LiveGrepArgs   = navigation.LiveGrepArgs
	LinesResult    = navigation.LinesResult
	SearchArgs     = navigation.SearchArgs
	SearchResult   = navigation.SearchResult
	Hit            = navigation.Hit
	CodeArgs       = navigation.CodeArgs
	CodeResult     = navigation.CodeResult
	Fragment       = navigation.Fragment
	SliceArgs      = navigation.SliceArgs
	SliceResult    = navigation.SliceResult
)

// Symbol finds where a name is declared.
func (c *Client) Symbol(ctx context.Context, args SymbolArgs) (*Answer[SymbolResult], error) {
	return ask(ctx, c, navigation.Symbol, args)
}

// References finds every place that refers to a symbol.
func (c *Client) References(ctx context.Context, args ReferencesArgs) (*Answer[EdgesResult], error) {
	return ask(ctx, c, navigation.References, args)
}

// Callers finds the calls of a function, method or class.
func (c *Client) Callers(ctx context.Context, args CallersArgs) (*Answer[EdgesResult], error) {
	return ask(ctx, c, navigation.Callers, args)
}

// Callees finds the calls that a function makes.
func (c *Client) Callees(ctx context.Context, args CalleesArgs) (*Answer[CalleesResult], error) {
	return ask(ctx, c, navigation.Callees, args)
}

// Members lists what a type, module or file declares.
func (c *Client) Members(ctx context.Context, args MembersArgs) (*Answer[MembersResult], error) {
	return ask(ctx, c, navigation.Members, args)
}

// Impact finds what a change may break.
func (c *Client) Impact(ctx context.Context, args ImpactArgs) (*Answer[ImpactResult], error) {
	return ask(ctx, c, navigation.Impact, args)
}

// LiveRead reads lines of a file from the disk.
func (c *Client) LiveRead(ctx context.Context, args LiveReadArgs) (*Answer[LinesResult], error) {
	return ask(ctx, c, navigation.LiveRead, args)
}

// LiveGrep searches the files on disk.
func (c *Client) LiveGrep(ctx context.Context, args LiveGrepArgs) (*Answer[LinesResult], error) {
	return ask(ctx, c, navigation.LiveGrep, args)
}

// Search ranks the code that a question is about, or that resembles a symbol.
func (c *Client) Search(ctx context.Context, args SearchArgs) (*Answer[SearchResult], error) {
	return ask(ctx, c, navigation.Search, args)
}

// Code returns the text of symbols or hits, as it was indexed.
func (c *Client) Code(ctx context.Context, args CodeArgs) (*Answer[CodeResult], error) {
	return ask(ctx, c, navigation.Code, args)
}

// Slice finds the statements that a value depends on, or affects.
func (c *Client) Slice(ctx context.Context, args SliceArgs) (*Answer[SliceResult], error) {
	return ask(ctx, c, navigation.Slice, args)
}
