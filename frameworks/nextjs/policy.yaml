name: nextjs
language: typescript
policy:
  globals: {auth: nobody, cookies: headers, headers: headers}
  continues: next rewrite
  throws: next/navigation.redirect next/navigation.permanentRedirect next/navigation.notFound next/navigation.unauthorized next/navigation.forbidden
  promises: next-auth*.getServerSession next-auth/jwt.getToken
