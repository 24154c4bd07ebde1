name: passport
language: typescript
policy:
  authenticates: passport*
  methods: isAuthenticated isUnauthenticated
