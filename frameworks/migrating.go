package frameworks

var migrating = []any{}
