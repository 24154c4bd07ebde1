name: ky
language: typescript
clients:
  calls:
    - {call: ky*.get ky*.post ky*.put ky*.patch ky*.delete ky*.head, method: name, url: 0}
    - {call: ky ky.default, method: 1.method|=GET, url: 0}
  made_by:
    - {call: ky*.create ky*.extend, base: 0.prefixUrl}
