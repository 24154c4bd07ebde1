name: express
language: typescript
policy:
  mount_path: baseurl
  path_and_query: url
  next_fails: true
