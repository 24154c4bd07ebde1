name: carbon
language: php
effects:
  - row: time
    call: >-
      *Carbon.now *Carbon.today *CarbonImmutable.now
  - row: time?
    call: Carbon\Carbon Carbon\Carbon::parse
  - row: none
    call: Carbon\*
