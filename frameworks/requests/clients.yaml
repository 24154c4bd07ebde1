name: requests
language: python
clients:
  calls:
    - {call: requests*.get requests*.post requests*.put requests*.patch requests*.delete requests*.head, method: name, url: 0|.url}
    - {call: requests*.request, method: 0|.method, url: 1|.url}
