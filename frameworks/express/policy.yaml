name: express
language: typescript
policy:
  mount_path: baseUrl
  path_and_query: url
  full_path: originalUrl
  next_fails: true
