name: httpx
language: python
clients:
  calls:
    - {call: httpx*.get httpx*.post httpx*.put httpx*.patch httpx*.delete httpx*.head, method: name, url: 0|.url}
    - {call: httpx*.request, method: 0|.method, url: 1|.url}
  made_by:
    - {call: httpx.Client httpx.AsyncClient, base: .base_url}
