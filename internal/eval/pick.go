package eval

import "github.com/sworn-index/sworn/internal/model"

// Pick returns the values that a model's rule selects from the call.
func (c *Call) Pick(a model.Arg) []Value { return c.given(c.Args).Pick(a) }

// given returns the call as a model sees it, with some arguments by position.
func (c *Call) given(args []Value) model.Arguments[Value] {
	keyword := func(name string) (Value, bool) { return c.Lookup(-1, name) }
	return model.Arguments[Value]{Called: c.Short(), Positional: args, Keyword: keyword, Field: Value.Field, Text: Str}
}

// One returns the first value of Pick, or an unknown one.
func (c *Call) One(a model.Arg) Value {
	if picked := c.Pick(a); len(picked) > 0 {
		return picked[0]
	}
	return Value{}
}
