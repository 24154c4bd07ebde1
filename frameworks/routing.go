package frameworks

var routing = []any{}
