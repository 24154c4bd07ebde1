name: psr
language: php
effects:
  - row: net:r,net:w?
    call: Psr\Http\Client\ClientInterface::sendRequest
  - row: none
    call: Psr\Log\*
