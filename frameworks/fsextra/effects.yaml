name: fsextra
language: typescript
effects:
  - row: fs:w
    call: fs-extra.remove* fs-extra.output* fs-extra.ensure*
