name: slim
language: php
policy:
  # RouteContext::fromRequest($request)->getRoute()->getName() gives what setName was given, or null.
  requests: RouteContext.fromRequest
  endpoint: route.name
