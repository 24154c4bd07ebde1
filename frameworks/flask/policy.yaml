name: flask
language: python
policy:
  # Flask-Login's current_user is an object even for a caller who is not logged in.
  globals: {request: request, g: state, session: session, current_user: anonymous}
  endpoint: endpoint
  aborts: abort
  insists: decode loads
  quiet: jsonify
