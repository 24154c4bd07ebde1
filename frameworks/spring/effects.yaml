name: spring
language: java
effects:
  - row: env
    call: org.springframework.core.env.*
  - row: net:r
    call: org.springframework.web.client.RestTemplate.get*
  - row: net:w
    call: >-
      org.springframework.web.client.RestTemplate.post* org.springframework.web.client.RestTemplate.put
      org.springframework.web.client.RestTemplate.delete org.springframework.mail.*.send
  - row: net:r,net:w?
    call: org.springframework.web.client.* org.springframework.web.reactive.function.client.*
  - row: sql
    call: org.springframework.jdbc.* org.springframework.data.*Repository*
