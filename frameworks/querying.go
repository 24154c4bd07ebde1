package frameworks

var querying = []any{}
