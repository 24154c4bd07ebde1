name: symfony
language: php
effects:
  - row: proc
    call: Symfony\Component\Process\*
  - row: net:w
    call: Symfony\Component\Mailer\*::send
  - row: net:r,net:w?
    call: Symfony\Contracts\HttpClient\*::request
