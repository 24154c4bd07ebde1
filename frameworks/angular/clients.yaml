name: angular
language: typescript
clients:
  calls:
    - call: >-
        @angular/common/http.HttpClient*.get @angular/common/http.HttpClient*.post @angular/common/http.HttpClient*.put
        @angular/common/http.HttpClient*.patch @angular/common/http.HttpClient*.delete @angular/common/http.HttpClient*.head
      method: name
      url: 0
    - {call: "@angular/common/http.HttpClient*.request", method: 0, url: 1}
