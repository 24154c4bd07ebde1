package frameworks

// resolving lists what libraries tell the resolver: values of type *resolve.Library. The first that answers counts.
var resolving = []any{}
