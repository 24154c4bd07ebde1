name: django
language: python
names:
  keeps: django.db.transaction.atomic django.utils.functional.cached_property
  enums: django.*Choices
  holders: django.conf.settings
  own_objects: '*.test.*.client'
