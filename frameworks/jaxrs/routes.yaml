name: jaxrs
language: java
policy:
  own: {all: true, fields: Context Inject}
  requests: containerrequestcontext uriinfo securitycontext httpheaders
  headers: headerstring requestheader requestheaders
  input: queryparameters
  parameters: pathparameters
  relative_path: path
  injects: headerparam cookieparam
  aborts: abortwith
