name: nextjs
language: typescript
policy:
  globals: {auth: nobody, cookies: headers, headers: headers}
  continues: next rewrite
