name: guzzle
language: php
effects:
  - row: net:r
    call: GuzzleHttp\Client*::get
  - row: net:w
    call: GuzzleHttp\Client*::post GuzzleHttp\Client*::put GuzzleHttp\Client*::delete
  - row: net:r,net:w?
    call: GuzzleHttp\Client*::request* GuzzleHttp\Client*::send*
