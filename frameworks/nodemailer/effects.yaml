name: nodemailer
language: typescript
effects:
  - row: net:w
    call: nodemailer*.sendMail
