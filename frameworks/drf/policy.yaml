name: drf
language: python
policy:
  safe_methods: SAFE_METHODS
