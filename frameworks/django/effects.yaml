name: django
language: python
effects:
  - row: time
    call: django.utils.timezone.now
  - row: none
    call: django.db.transaction.* django.db.models.Q django.db.models.F
  - row: net:w
    call: django.core.mail.*send*
  - row: sql
    call: django.db.*
