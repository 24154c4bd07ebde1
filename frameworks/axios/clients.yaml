name: axios
language: typescript
clients:
  calls:
    - call: axios*.get axios*.post axios*.put axios*.patch axios*.delete axios*.head axios*.postForm axios*.putForm axios*.patchForm
      method: name
      url: 0
    - {call: axios axios.default axios*.request axios*.create(), method: 0.method|=GET, url: 0.url}
    - {call: axios axios.default, method: 1.method|=GET, url: 0}
  made_by:
    - {call: axios*.create, base: 0.baseURL}
