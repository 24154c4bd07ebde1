name: drf
language: python
policy:
  safe_methods: rest_framework.permissions.SAFE_METHODS
