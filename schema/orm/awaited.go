package orm

// Awaited interprets a call on a builder that has no rule for it, as a call on the builder's result.
// In JavaScript, awaiting a builder runs it. It reports false unless the method is one of an array or of the entity.
func (c *Call) Awaited() (*Value, bool) {
	switch {
	case Among(c.Name, "map forEach filter find findLast findIndex some every flatMap sort toSorted"):
		if row := c.On.Element(); row != nil {
			c.Bind(row, c.Node.Args()...)
		}
		return nil, true
	case Among(c.Name, "reduce slice splice at push pop shift unshift concat includes indexOf reverse entries toJSON"):
		return nil, true
	default:
		return nil, c.Provides(c.Entity(), c.Name)
	}
}
