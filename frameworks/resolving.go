package frameworks

var resolving = []any{}
