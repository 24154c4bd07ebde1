name: datefns
language: typescript
effects:
  - row: time
    call: >-
      date-fns*.*Today date-fns*.*Tomorrow date-fns*.*Yesterday date-fns*.isThis* date-fns*.isFuture date-fns*.isPast
      date-fns*.*ToNow* date-fns*.constructNow
  - row: none
    call: date-fns.* date-fns-tz.*
