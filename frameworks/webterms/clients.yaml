# A test's client, of any library or of the test's own class: client.get("/a"), $this->json("POST", "/a").
name: webterms
clients:
  calls:
    - call: >-
        get post put patch delete head options Get Post Put Patch Delete Head PostForm
        getJson postJson putJson patchJson deleteJson optionsJson getForEntity getForObject postForEntity postForObject
      guess: tests
      method: name
      url: 0|.url|.path
    - {call: request Request NewRequest newRequest json jsonRequest xmlHttpRequest call generic, guess: tests, method: 0, url: 1}
    - {call: NewRequestWithContext, guess: tests, method: 1, url: 2}
    - {call: exchange, guess: tests, method: 1, url: 0}
    - {call: uri visit goto open, guess: tests, url: 0}
    - {call: inject, guess: tests, method: 0.method|=GET, url: 0.url}
  named: reverse reverse_lazy route url_for url_path_for generate
---
# fetch, and the wrappers that front ends put around a client: api.get("/a"), request({url: "/a"}).
name: webterms
language: typescript
clients:
  calls:
    - {call: fetch window.fetch globalThis.fetch self.fetch node-fetch node-fetch.default undici.fetch, method: 1.method|=GET, url: 0}
    - {call: navigator.sendBeacon, method: =POST, url: 0}
    - {call: get post put patch delete $get $post $put $patch $delete getJSON, guess: anywhere, method: name, url: 0}
    - {call: del, guess: anywhere, method: =DELETE, url: 0}
    - {call: request ajax http api, guess: anywhere, method: 0.method|0.type|=GET, url: 0.url}
    - {call: fetch $fetch ofetch useFetch useSWR apiFetch fetchJson request api, guess: anywhere, method: 1.method|=GET, url: 0}
